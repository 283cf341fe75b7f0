package io.github.snowflakeid.autoconfigure.store;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What decides which table a connection's statements reach. The URL may hold a password, so it is never printed. */
record Place(
        String url,
        @Nullable String user,
        @Nullable String catalog,
        @Nullable String schema) {

    private static final int NETWORK_MILLIS = 5_000;

    /** These refuse a network time-out in a way that Hikari takes for a broken connection. */
    private static final Pattern NO_NETWORK_TIMEOUT =
            Pattern.compile("jdbc:(hsqldb|derby|firebird(sql)?:(embedded|native|local)):.*");

    static Place of(Connection connection) throws SQLException {
        String url = String.valueOf(connection.getMetaData().getURL());
        Integer before = NO_NETWORK_TIMEOUT.matcher(url).matches() ? null : limitNetwork(connection);
        Place place = read(connection, url);
        if (before != null) {
            connection.setNetworkTimeout(Runnable::run, before);
        }
        return place;
    }

    private static @Nullable Integer limitNetwork(Connection connection) throws SQLException {
        try {
            int before = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, NETWORK_MILLIS);
            return before;
        } catch (SQLFeatureNotSupportedException embedded) {
            return null;
        }
    }

    private static Place read(Connection connection, String url) throws SQLException {
        String catalog = connection.getCatalog();
        if (!url.startsWith("jdbc:postgresql:")) {
            return new Place(url, connection.getMetaData().getUserName(), catalog, connection.getSchema());
        }
        // The driver knows only who logged in, and not what SET ROLE chose.
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT current_user, current_schema()")) {
            row.next();
            return new Place(url, row.getString(1), catalog, row.getString(2));
        }
    }

    /** Whether {@code USE} or {@code setSchema} may have brought a connection here from the other place. */
    boolean isSwitchedFrom(Place other) {
        return url.equals(other.url)
                && (other.catalog != null || other.schema != null)
                && !(Objects.equals(catalog, other.catalog) && Objects.equals(schema, other.schema));
    }

    @Override
    public String toString() {
        return "catalog " + catalog + " and schema " + schema + " as user " + user;
    }
}

package io.github.snowflakeid.series.internal;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The databases that can hold a series. */
enum Dialect {
    POSTGRESQL,
    MYSQL,

    /** A MariaDB that has the variable {@code innodb_snapshot_isolation}. */
    MARIADB_WITH_SNAPSHOTS,
    H2;

    private static final Pattern MARIADB = Pattern.compile("(\\d+)\\.(\\d+)\\.(\\d+)[-\\d]*-MariaDB");

    static Dialect of(Connection connection) throws SQLException {
        DatabaseMetaData server = connection.getMetaData();
        String product = server.getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" ->
                hasSnapshots(server.getDatabaseProductVersion()) ? MARIADB_WITH_SNAPSHOTS : MYSQL;
            case "H2" -> H2;
            default ->
                throw new SettingException(
                        "A series cannot be kept in " + Messages.quote(product) + ".",
                        "Use PostgreSQL, MySQL, MariaDB or H2, or a counter if gaps are acceptable.");
        };
    }

    /** The variable came to these lines with 10.6.18, 10.11.8 and 11.4.2. */
    private static boolean hasSnapshots(String versionText) {
        Matcher parts = MARIADB.matcher(versionText);
        if (!parts.find()) {
            return false;
        }
        int line = Integer.parseInt(parts.group(1)) * 100 + Integer.parseInt(parts.group(2));
        int patch = Integer.parseInt(parts.group(3));
        return line > 1104
                || (line == 1104 && patch >= 2)
                || (line == 1011 && patch >= 8)
                || (line == 1006 && patch >= 18);
    }
}

package io.github.snowflakeid.series.internal;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** The databases that can hold a series. */
enum Dialect {
    POSTGRESQL,
    MYSQL,

    /** A MariaDB that has the variable {@code innodb_snapshot_isolation}. */
    MARIADB_WITH_SNAPSHOTS,
    H2;

    /** The limit of a statement, where its transaction has no time-out. */
    static final int WAIT_SECONDS = 30;

    /** It goes by the server's version, and not by the DataSource, which may route each call to another server. */
    private static final Map<String, Dialect> BY_MYSQL_VERSION = new ConcurrentHashMap<>();

    private static final Pattern MARIADB = Pattern.compile("(\\d+)\\.(\\d+)\\.(\\d+)[-\\d]*-MariaDB");

    static Dialect of(Connection connection) throws SQLException {
        DatabaseMetaData server = connection.getMetaData();
        String product = server.getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" ->
                BY_MYSQL_VERSION.computeIfAbsent(
                        server.getDatabaseProductVersion(),
                        version -> hasSnapshots(version) ? MARIADB_WITH_SNAPSHOTS : MYSQL);
            case "H2" -> H2;
            default ->
                throw new SettingException(
                        "A series cannot be kept in " + Messages.quote(product) + ".",
                        "Use PostgreSQL, MySQL, MariaDB or H2, or a counter if gaps are acceptable.");
        };
    }

    boolean isMySqlOrMariaDb() {
        return this == MYSQL || this == MARIADB_WITH_SNAPSHOTS;
    }

    /** H2 limits a wait for a lock by itself, and would keep a statement's time-out for the rest of the session. */
    boolean needsTimeOut() {
        return this != H2;
    }

    /** A template whose statements cannot wait for ever. */
    JdbcTemplate template(DataSource database) {
        JdbcTemplate sql = new JdbcTemplate(database);
        if (needsTimeOut()) {
            sql.setQueryTimeout(WAIT_SECONDS);
        }
        return sql;
    }

    /** MariaDB gained {@code innodb_snapshot_isolation} in 10.6.18, 10.11.8 and 11.4.2. */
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

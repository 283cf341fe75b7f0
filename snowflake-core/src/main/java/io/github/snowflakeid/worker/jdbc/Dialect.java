package io.github.snowflakeid.worker.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Optional;

/** The little that differs from one database to another. */
enum Dialect {
    POSTGRESQL,
    MYSQL,
    H2,
    /** HSQLDB, Derby, and Firebird through its native library. */
    NO_NETWORK_TIMEOUT,
    OTHER;

    static Dialect of(Connection connection) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        return switch (String.valueOf(database.getDatabaseProductName())) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" -> MYSQL;
            case "H2" -> H2;
            case "HSQL Database Engine", "Apache Derby" -> NO_NETWORK_TIMEOUT;
            default ->
                String.valueOf(database.getURL()).matches("jdbc:firebird(sql)?:(embedded|native|local):.*")
                        ? NO_NETWORK_TIMEOUT
                        : OTHER;
        };
    }

    /** The server computes milliseconds since 1970, so that neither the driver nor the session applies a time zone. */
    Optional<String> clockQuery() {
        return switch (this) {
            case POSTGRESQL, H2 -> Optional.of("SELECT CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000 AS BIGINT)");
            case MYSQL ->
                Optional.of("SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', UTC_TIMESTAMP(3)) DIV 1000");
            case NO_NETWORK_TIMEOUT, OTHER -> Optional.empty();
        };
    }

    /** Those without refuse one with state 0A000, which Hikari takes for a broken connection. */
    boolean hasNetworkTimeout() {
        return this != NO_NETWORK_TIMEOUT;
    }

    /** {@code IF NOT EXISTS} is not standard SQL, and Derby, Firebird and SQL Server reject it. */
    String adapt(String ddl) {
        return this == POSTGRESQL || this == MYSQL || this == H2 ? ddl : ddl.replace(" IF NOT EXISTS", "");
    }
}

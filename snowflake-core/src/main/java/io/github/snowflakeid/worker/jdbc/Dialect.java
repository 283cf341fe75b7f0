package io.github.snowflakeid.worker.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** The little that differs from one database to another. */
enum Dialect {
    POSTGRESQL,
    MYSQL,
    H2,
    HSQLDB,
    DERBY,
    OTHER;

    static Dialect of(Connection connection) throws SQLException {
        return switch (String.valueOf(connection.getMetaData().getDatabaseProductName())) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" -> MYSQL;
            case "H2" -> H2;
            case "HSQL Database Engine" -> HSQLDB;
            case "Apache Derby" -> DERBY;
            default -> OTHER;
        };
    }

    /** The server computes milliseconds since 1970, so that neither the driver nor the session applies a time zone. */
    Optional<String> clockQuery() {
        return switch (this) {
            case POSTGRESQL, H2 -> Optional.of("SELECT CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000 AS BIGINT)");
            case MYSQL ->
                Optional.of("SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', UTC_TIMESTAMP(3)) DIV 1000");
            case HSQLDB, DERBY, OTHER -> Optional.empty();
        };
    }

    /** These two refuse one with state 0A000, which Hikari takes for a broken connection. */
    boolean hasNetworkTimeout() {
        return this != HSQLDB && this != DERBY;
    }

    String adapt(String ddl) {
        return this == DERBY ? ddl.replace(" IF NOT EXISTS", "") : ddl;
    }
}

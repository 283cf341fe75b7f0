package io.github.snowflakeid.worker.jdbc;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.Objects;

/** What the supported databases mean by their SQL states. */
final class SqlStates {

    private SqlStates() {}

    static boolean isMissingTable(SQLException e) {
        return startsWith(e, "42P01", "42S02", "42S03", "42S04");
    }

    /** A duplicate key, a serialization failure or H2's concurrent update: the write was certainly not applied. */
    static boolean isLostRace(SQLException e) {
        return startsWith(e, "23505", "23000", "40001", "90131");
    }

    /** A wrong login, a missing right, or a table or schema that is not what we expect. */
    static boolean isRefusal(SQLException e) {
        return startsWith(e, "28", "42", "90079");
    }

    private static boolean startsWith(SQLException e, String... states) {
        String state = Objects.requireNonNullElse(e.getSQLState(), "");
        return Arrays.stream(states).anyMatch(state::startsWith);
    }
}

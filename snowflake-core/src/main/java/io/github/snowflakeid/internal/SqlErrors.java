package io.github.snowflakeid.internal;

import java.sql.SQLException;
import java.util.Set;

/** What both the jdbc store and a series need to read from a database's error. */
public final class SqlErrors {

    private static final int MYSQL_OPTION_PREVENTS_STATEMENT = 1290;

    private SqlErrors() {}

    /** Whether the failure, or one of its causes, says that the database or the connection cannot write. */
    public static boolean isReadOnly(Throwable failure) {
        return Causes.of(failure).anyMatch(each -> each instanceof SQLException sql && saysReadOnly(sql));
    }

    private static boolean saysReadOnly(SQLException e) {
        String state = String.valueOf(e.getSQLState());
        String message = String.valueOf(e.getMessage());
        return Set.of("25006", "25502", "90097").contains(state)
                || message.contains("[SQLITE_READONLY")
                || ((e.getErrorCode() == MYSQL_OPTION_PREVENTS_STATEMENT || state.equals("S1009"))
                        && message.contains("read-only"));
    }
}

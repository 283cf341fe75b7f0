package io.github.snowflakeid.worker.jdbc;

import java.sql.SQLException;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/**
 * A write that the server reported as a success, although a failover may lose it. A query time-out sends a cancel, and
 * PostgreSQL answers a cancel during the wait for its synchronous standby with success and a warning.
 */
final class UnacknowledgedWrite extends SQLException {

    private static final long serialVersionUID = 1;

    UnacknowledgedWrite(String evidence) {
        super("a write is not known to have reached the synchronous standby, if there is one: " + evidence);
    }

    static void throwIfAmong(@Nullable SQLWarning first) throws UnacknowledgedWrite {
        for (SQLWarning warning = first; warning != null; warning = warning.getNextWarning()) {
            if ("01000".equals(warning.getSQLState())
                    && String.valueOf(warning.getMessage()).contains("wait for synchronous replication")) {
                throw new UnacknowledgedWrite("the server warned \"" + warning.getMessage() + "\"");
            }
        }
    }
}

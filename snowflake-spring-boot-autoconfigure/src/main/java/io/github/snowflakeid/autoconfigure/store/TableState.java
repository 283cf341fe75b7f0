package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.MissingTableException;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.worker.jdbc.JdbcMarkStore;
import javax.sql.DataSource;

/** Whether the jdbc strategy's table exists. */
enum TableState {
    PRESENT,
    MISSING,
    /** The database failed in some other way, which the claim reports if it lasts. */
    UNKNOWN;

    static TableState of(DataSource dataSource, String tableName) {
        try {
            new JdbcMarkStore(dataSource, tableName, false).read("default", "layout");
            return PRESENT;
        } catch (MissingTableException e) {
            return MISSING;
        } catch (SettingException | WorkerUnavailableException e) {
            return UNKNOWN;
        }
    }
}

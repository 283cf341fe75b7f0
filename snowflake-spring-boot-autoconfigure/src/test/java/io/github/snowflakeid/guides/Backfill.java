package io.github.snowflakeid.guides;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.IdParts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** The job of the manual's back-fill. */
record Backfill(JdbcTemplate jdbc, TransactionTemplate transactions, IdLayout layout) {

    static final int WORKER = 1023;

    void run() {
        boolean more = true;
        while (more) {
            more = transactions.execute(status -> fillBatch());
        }
    }

    boolean fillBatch() {
        long last = jdbc.queryForObject("SELECT last_id FROM event_backfill FOR UPDATE", Long.class);
        List<Row> rows = jdbc.query(
                "SELECT id, created_at FROM event WHERE ref IS NULL ORDER BY created_at, id LIMIT 1000",
                (row, number) -> new Row(row.getLong(1), row.getTimestamp(2).toInstant()));
        List<Object[]> updates = new ArrayList<>();
        for (Row row : rows) {
            last = next(last, row.created());
            updates.add(new Object[] {last, row.id()});
        }
        jdbc.batchUpdate("UPDATE event SET ref = ? WHERE id = ? AND ref IS NULL", updates);
        jdbc.update("UPDATE event_backfill SET last_id = ?", last);
        return !rows.isEmpty();
    }

    long next(long last, Instant created) {
        long first = layout.encode(new IdParts(created, 0, WORKER, 0));
        if (first > last) {
            return first;
        }
        IdParts used = layout.decode(last);
        return used.sequence() + 1 < 1 << layout.sequenceBits()
                ? layout.encode(new IdParts(used.timestamp(), 0, WORKER, used.sequence() + 1))
                : layout.encode(new IdParts(used.timestamp().plus(layout.tick()), 0, WORKER, 0));
    }

    record Row(long id, Instant created) {}
}

package io.github.snowflakeid.testing;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Records what the generator logs. */
public final class Logs extends Handler implements AutoCloseable {

    private final Logger logger = Logger.getLogger("io.github.snowflakeid");
    private final List<LogRecord> records = new CopyOnWriteArrayList<>();

    public Logs() {
        logger.addHandler(this);
    }

    public List<String> errors() {
        return at(Level.SEVERE);
    }

    public List<String> warnings() {
        return at(Level.WARNING);
    }

    public List<String> infos() {
        return at(Level.INFO);
    }

    private List<String> at(Level level) {
        return records.stream()
                .filter(r -> r.getLevel().equals(level))
                .map(LogRecord::getMessage)
                .toList();
    }

    @Override
    public void publish(LogRecord record) {
        records.add(record);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        logger.removeHandler(this);
    }
}

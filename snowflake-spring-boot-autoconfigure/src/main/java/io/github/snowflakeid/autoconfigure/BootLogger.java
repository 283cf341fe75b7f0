package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.SnowflakeGenerator;
import java.lang.System.Logger.Level;
import java.text.MessageFormat;
import java.util.ResourceBundle;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Writes straight to Boot's log. The JDK removes Boot's bridge from its own logging as soon as the JVM shuts down. */
final class BootLogger implements System.Logger {

    private final Log log = LogFactory.getLog(SnowflakeGenerator.class);

    @Override
    public String getName() {
        return SnowflakeGenerator.class.getName();
    }

    @Override
    public boolean isLoggable(Level level) {
        return true;
    }

    @Override
    public void log(Level level, @Nullable ResourceBundle bundle, String message, @Nullable Throwable thrown) {
        switch (level) {
            case ERROR -> log.error(message, thrown);
            case WARNING -> log.warn(message, thrown);
            case INFO -> log.info(message, thrown);
            default -> log.debug(message, thrown);
        }
    }

    @Override
    public void log(Level level, @Nullable ResourceBundle bundle, String format, Object @Nullable ... values) {
        log(level, bundle, values == null ? format : MessageFormat.format(format, values), (Throwable) null);
    }
}

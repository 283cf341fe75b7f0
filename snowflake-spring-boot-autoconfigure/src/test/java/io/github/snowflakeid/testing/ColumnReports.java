package io.github.snowflakeid.testing;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.util.List;
import org.assertj.core.api.Assertions;
import org.slf4j.LoggerFactory;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** What start-up says of narrow columns. */
public final class ColumnReports {

    private ColumnReports() {}

    /** Starts the application, which must succeed, and gives the errors that it logged. */
    public static List<String> of(ApplicationContextRunner application) {
        Logger logger = (Logger) LoggerFactory.getLogger("io.github.snowflakeid.autoconfigure.keys.ColumnCheck");
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        logger.addAppender(log);
        try {
            application.run(context -> Assertions.assertThat(context).hasNotFailed());
        } finally {
            logger.detachAppender(log);
        }
        return log.list.stream()
                .filter(event -> event.getLevel().equals(Level.ERROR))
                .map(ILoggingEvent::getFormattedMessage)
                .toList();
    }

    public static List<String> statements(List<String> reports) {
        return reports.stream()
                .map(report -> report.substring(report.indexOf("ALTER TABLE"), report.length() - 1))
                .toList();
    }
}

package io.github.snowflakeid.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.series.NumberSeries;
import io.github.snowflakeid.testing.Contexts;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.transaction.support.TransactionTemplate;

@ExtendWith(OutputCaptureExtension.class)
class MemoryStrategyTest {
    @TempDir
    Path directory;

    @Test
    void oneClockTakesIdsCountersAndSeriesIntoTheNewYear(CapturedOutput output) {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2040-12-31T23:59:59Z"));
        Contexts.runner(directory)
                .withConfiguration(Contexts.boots(
                        "DataSourceAutoConfiguration",
                        "DataSourceTransactionManagerAutoConfiguration",
                        "TransactionAutoConfiguration"))
                .withBean("snowflakeClock", InstantSource.class, () -> now::get)
                .withPropertyValues(
                        "snowflake.strategy=memory",
                        "snowflake.series.invoice.reset=yearly",
                        "snowflake.series.invoice.format={date:yyyy}-{number}")
                .run(context -> {
                    IdCounter built = context.getBean(IdCounters.class)
                            .builder("ticket")
                            .reset(IdCounters.Reset.YEARLY)
                            .format("{date:yyyy}-{number}")
                            .build();
                    for (String expected : List.of("2040-1", "2041-1")) {
                        assertThat(Contexts.nextParts(context).timestamp()).isEqualTo(now.get());
                        assertThat(built.nextText()).isEqualTo(expected);
                        assertThat(context.getBean(TransactionTemplate.class)
                                        .<String>execute(status -> context.getBean(NumberSeries.class)
                                                .nextText()))
                                .isEqualTo(expected);
                        now.set(now.get().plus(Duration.ofDays(1)));
                    }
                });
        assertThat(output).containsOnlyOnce("keeps nothing that outlives");
    }

    @Test
    void noOtherClockBeanIsAdopted() {
        Contexts.runner(directory)
                .withBean(Clock.class, () -> Clock.fixed(Instant.parse("2020-01-01T00:00:00Z"), ZoneOffset.UTC))
                .withPropertyValues("snowflake.strategy=memory")
                .run(context -> assertThat(Contexts.nextParts(context).timestamp())
                        .isAfter(Instant.now().minusSeconds(60)));
    }
}

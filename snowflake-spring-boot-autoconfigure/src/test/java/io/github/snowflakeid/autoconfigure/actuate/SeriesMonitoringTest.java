package io.github.snowflakeid.autoconfigure.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import io.github.snowflakeid.series.NumberSeries;
import io.github.snowflakeid.testing.Contexts;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.support.TransactionTemplate;

/** The application has a generator of its own and no counter, so only its series are monitored. */
class SeriesMonitoringTest {

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(Contexts.boots(
                    "DataSourceAutoConfiguration",
                    "DataSourceTransactionManagerAutoConfiguration",
                    "TransactionAutoConfiguration"))
            .withConfiguration(AutoConfigurations.of(
                    SnowflakeAutoConfiguration.class, MetricsAutoConfiguration.class, EndpointAutoConfiguration.class))
            .withUserConfiguration(OneTenant.class)
            .withBean(IdGenerator.class, () -> () -> 1L)
            .withPropertyValues(
                    "spring.datasource.url=jdbc:h2:mem:" + UUID.randomUUID(),
                    "snowflake.series.invoice.reset=yearly",
                    "snowflake.series.invoice.format=INV-{date:yyyy}-{number}",
                    "snowflake.series.receipt.start=1",
                    "management.endpoints.web.exposure.include=snowflake");

    @Test
    void metersCountCommittedNumbersBySeriesAndNeverByScope() {
        runner.run(context -> {
            MeterRegistry registry = meters(context);
            NumberSeries invoices = context.getBean("snowflake.series.invoice", NumberSeries.class);
            TransactionTemplate transactions = context.getBean(TransactionTemplate.class);

            transactions.executeWithoutResult(status -> {
                context.getBean("acme", NumberSeries.class).issue(3);
                invoices.scope("globex").next();
                assertThat(issued(registry, "invoice")).isZero();
            });
            transactions.executeWithoutResult(status -> {
                invoices.scope("globex").next();
                status.setRollbackOnly();
            });
            invoices.scope("globex").preview();

            assertThat(issued(registry, "invoice")).isEqualTo(4);
            assertThat(issued(registry, "receipt")).isZero();
            assertThat(waits(registry).count()).isEqualTo(3);
            assertThat(waits(registry).totalTime(TimeUnit.NANOSECONDS)).isPositive();
            assertThat(registry.getMeters())
                    .map(meter -> meter.getId().getName() + meter.getId().getTags())
                    .containsExactlyInAnyOrder(
                            "snowflake.series.issued[tag(series=invoice)]",
                            "snowflake.series.issued[tag(series=receipt)]",
                            "snowflake.series.wait[tag(series=invoice)]",
                            "snowflake.series.wait[tag(series=receipt)]");
        });
    }

    @Test
    void theEndpointListsTheDeclaredSeriesAndNoScope() {
        runner.run(context -> {
            context.getBean(TransactionTemplate.class)
                    .execute(status ->
                            context.getBean("acme", NumberSeries.class).next());

            assertThat(context.getBean(SnowflakeEndpoint.class).state())
                    .extractingByKey("series", MAP)
                    .containsOnlyKeys("invoice", "receipt")
                    .extractingByKey("invoice", MAP)
                    .containsEntry("format", "INV-{date:yyyy}-{number}")
                    .containsEntry("issued", 1L)
                    .asString()
                    .doesNotContain("acme");
        });
    }

    private static MeterRegistry meters(ApplicationContext context) {
        MeterRegistry registry = new SimpleMeterRegistry();
        context.getBeansOfType(MeterBinder.class).values().forEach(binder -> binder.bindTo(registry));
        return registry;
    }

    private static double issued(MeterRegistry registry, String series) {
        return registry.get("snowflake.series.issued")
                .tag("series", series)
                .functionCounter()
                .count();
    }

    private static FunctionTimer waits(MeterRegistry registry) {
        return registry.get("snowflake.series.wait").tag("series", "invoice").functionTimer();
    }

    static class OneTenant {

        @Bean
        NumberSeries acme(@Qualifier("invoice") NumberSeries invoices) {
            return invoices.scope("acme");
        }
    }
}

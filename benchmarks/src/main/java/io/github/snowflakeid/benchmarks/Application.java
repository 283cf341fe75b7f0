package io.github.snowflakeid.benchmarks;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;

/** The generator as a user gets it: from the starter, with its meters registered. */
@EnableAutoConfiguration
@Configuration(proxyBeanMethods = false)
class Application {

    static ConfigurableApplicationContext withCounter(String... settings) {
        return start(
                true,
                Stream.concat(
                                Stream.of("snowflake.strategy=jdbc", "snowflake.counters.ticket.start=1"),
                                Stream.of(settings))
                        .toArray(String[]::new));
    }

    static ConfigurableApplicationContext start(boolean withDatabase, String... settings) {
        ConfigurableApplicationContext context = new SpringApplicationBuilder(Application.class)
                .properties(
                        "spring.main.banner-mode=off",
                        "spring.main.web-application-type=none",
                        "logging.level.root=warn",
                        "spring.datasource.url=" + System.getProperty("bench.jdbc"),
                        "spring.autoconfigure.exclude="
                                + (withDatabase
                                        ? ""
                                        : "org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration"),
                        "snowflake.worker-id=1",
                        "snowflake.state-directory=" + System.getProperty("bench.work") + "/marks",
                        "snowflake.etcd.endpoints=" + System.getProperty("bench.etcd"))
                .properties(settings)
                .run();
        Objects.requireNonNull(
                context.getBean(MeterRegistry.class)
                        .find("snowflake.ids.issued")
                        .meter(),
                "metrics are off");
        return context;
    }
}

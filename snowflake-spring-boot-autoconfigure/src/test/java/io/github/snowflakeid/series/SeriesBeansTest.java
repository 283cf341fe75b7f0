package io.github.snowflakeid.series;

import static io.github.snowflakeid.series.SeriesContract.onJdbc;
import static io.github.snowflakeid.series.SeriesContract.series;
import static io.github.snowflakeid.series.SeriesContract.transactions;
import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Machine;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.TransactionTemplate;

class SeriesBeansTest {

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        series.invoice.reset=yearly       | snowflake.series.invoice.format
        series.invoice.year-starts=04-01  | does not reset yearly
        series.invoice.year-starts=02-29  | not a day of every year
        series.invoice.year-starts=04/01  | such as 04-01
        series.invoice.format={number}{end:yy} | never resets
        series.invoice.zone=Mars          | snowflake.series.invoice.zone is
        series.invoice.rest=yearly        | Did you mean snowflake.series.invoice.reset?
        jdbc.initialize-schema=never      | CREATE TABLE IF NOT EXISTS snowflake_series
        generators.invoice.worker-id=2    | names both a generator
        """)
    void aBadSettingStopsStartUp(String setting, String message) {
        onJdbc(directory)
                .withPropertyValues("snowflake." + setting, "snowflake.acquire-timeout=1s")
                .run(context -> assertFailure(context).contains(message));
    }

    @Test
    void theStartOfTheYearNeedsNoLeadingZeros() {
        onJdbc(directory)
                .withPropertyValues(
                        "snowflake.series.invoice.reset=yearly",
                        "snowflake.series.invoice.year-starts=4-1",
                        "snowflake.series.invoice.format={date:yy}-{end:yy}/{number}")
                .run(context -> {
                    NumberSeries series = series(context).on(LocalDate.of(2027, 3, 31));

                    assertThat(SeriesContract.committed(context, series::nextText))
                            .isEqualTo("26-27/1");
                    assertThat(context.getBean(JdbcTemplate.class)
                                    .queryForList("SELECT reset_rule FROM snowflake_series", String.class))
                            .containsExactly("yearly--04-01");
                });
    }

    @Test
    void r2dbcStopsStartUp() {
        Contexts.runner(directory)
                .withConfiguration(Contexts.boots(
                        "R2dbcAutoConfiguration",
                        "R2dbcTransactionManagerAutoConfiguration",
                        "DataSourceAutoConfiguration"))
                .withPropertyValues(
                        "snowflake.series.invoice.start=1",
                        "spring.r2dbc.url=r2dbc:postgresql://127.0.0.1:" + Machine.freePort() + "/none")
                .run(context -> assertFailure(context).contains("cannot work under R2DBC"));
    }

    @Test
    void aNumberThatCouldNotBeTakenBackIsRefused() {
        onJdbc(directory)
                .withPropertyValues("spring.datasource.hikari.auto-commit=false")
                .run(context -> {
                    JdbcTemplate sql = context.getBean(JdbcTemplate.class);
                    assertThatThrownBy(series(context)::next)
                            .isInstanceOf(IllegalTransactionStateException.class)
                            .hasMessageContaining("outside a transaction");

                    TransactionTemplate reading = transactions(context);
                    reading.setReadOnly(true);
                    assertThatThrownBy(() -> reading.execute(
                                    transaction -> series(context).next()))
                            .hasMessageContaining("read-only");

                    // The transaction is another database's, and the connection to the series' own is merely used in
                    // it.
                    DataSource other = database();
                    assertThatThrownBy(() -> new TransactionTemplate(new DataSourceTransactionManager(other))
                                    .execute(transaction -> {
                                        sql.execute("SELECT 1");
                                        return series(context).next();
                                    }))
                            .hasMessageContaining("CREATE TABLE IF NOT EXISTS snowflake_series");
                    assertThatThrownBy(() -> new TransactionTemplate(new DataSourceTransactionManager(other))
                                    .execute(outer -> transactions(context)
                                            .execute(inner -> series(context).next())))
                            .hasMessageContaining("2 DataSources");

                    assertThat(sql.queryForList("SELECT * FROM snowflake_series"))
                            .isEmpty();
                });
    }

    @Test
    void aRoutingDataSourceKeepsEachTenantsSeriesInItsDatabase() {
        Map<Object, Object> databases = Map.of("a", database(), "b", database());
        AtomicReference<String> tenant = new AtomicReference<>();
        AbstractRoutingDataSource routing = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return tenant.get();
            }
        };
        routing.setTargetDataSources(databases);

        onJdbc(directory).withBean(DataSource.class, () -> routing).run(context -> {
            for (String each : List.of("a", "b", "a")) {
                tenant.set(each);
                transactions(context).execute(transaction -> series(context).next());
            }
        });

        assertThat(Stream.of("a", "b")
                        .map(each -> new JdbcTemplate((DataSource) databases.get(each))
                                .queryForObject("SELECT last_number FROM snowflake_series", Long.class)))
                .containsExactly(2L, 1L);
    }

    private static DataSource database() {
        return new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
    }
}

package io.github.snowflakeid.stored;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import io.github.snowflakeid.series.NumberSeries;
import io.github.snowflakeid.sql.IdSql;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

/** Makes the library use the series' table and the SQL sequence in PostgreSQL. It runs on the latest release too. */
final class DatabaseWriter {

    static final int WORKER_ID = 1023;

    private DatabaseWriter() {}

    /** Takes {@code series} or {@code sql}, and the database's URL. */
    public static void main(String[] arguments) {
        if (arguments[0].equals("series")) {
            takeNumbers(arguments[1]);
        } else {
            makeIds(arguments[1]);
        }
    }

    /** Takes a number under each kind of reset and of scope, and returns the texts. */
    static List<String> takeNumbers(String url) {
        return withEachSeries(application(url), NumberSeries::nextText);
    }

    /** Makes the call in one transaction on each kind of reset and of scope. */
    static List<String> withEachSeries(ApplicationContextRunner application, Function<NumberSeries, String> call) {
        List<String> texts = new ArrayList<>();
        application
                .withPropertyValues(
                        "snowflake.strategy=memory",
                        "snowflake.jdbc.initialize-schema=always",
                        "snowflake.series.invoice.start=100",
                        "snowflake.series.Credit-Note.reset=yearly",
                        "snowflake.series.Credit-Note.year-starts=04-01",
                        "snowflake.series.Credit-Note.format={date:yyyy}-{number}",
                        "snowflake.series.order.reset=yearly",
                        "snowflake.series.order.format={date:yyyy}-{number}",
                        "snowflake.series.payslip.reset=monthly",
                        "snowflake.series.payslip.format={date:yyyyMM}-{number}",
                        "snowflake.series.receipt.reset=daily",
                        "snowflake.series.receipt.format={date:yyyyMMdd}-{number}")
                .run(context -> new TransactionTemplate(context.getBean(DataSourceTransactionManager.class))
                        .executeWithoutResult(transaction -> Stream.of(
                                        series(context, "invoice"),
                                        series(context, "invoice").scope("A shop/".repeat(20)),
                                        series(context, "Credit-Note").scope("Müller"),
                                        series(context, "order"),
                                        series(context, "payslip"),
                                        series(context, "receipt"))
                                .forEach(series -> texts.add(call.apply(series.on(LocalDate.of(2027, 3, 31)))))));
        return texts;
    }

    /** Runs the script, and lets the database make the keys of three purchases. */
    static void makeIds(String url) {
        JdbcTemplate sql = new JdbcTemplate(new DriverManagerDataSource(url));
        sql.execute(IdSql.postgresql(IdLayout.TWITTER, WORKER_ID));
        sql.execute("CREATE TABLE IF NOT EXISTS purchase (id bigint PRIMARY KEY DEFAULT snowflake_next_id())");
        sql.execute("INSERT INTO purchase SELECT FROM generate_series(1, 3)");
    }

    static ApplicationContextRunner application(String url) {
        DataSource database = new DriverManagerDataSource(url);
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(SnowflakeAutoConfiguration.class))
                .withBean(DataSource.class, () -> database)
                .withBean(DataSourceTransactionManager.class, () -> new DataSourceTransactionManager(database));
    }

    private static NumberSeries series(ApplicationContext context, String name) {
        return BeanFactoryAnnotationUtils.qualifiedBeanOfType(
                context.getAutowireCapableBeanFactory(), NumberSeries.class, name);
    }
}

package io.github.snowflakeid.autoconfigure.series;

import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import io.github.snowflakeid.autoconfigure.internal.beans.UsedPools;
import io.github.snowflakeid.autoconfigure.internal.schema.JdbcProperties;
import io.github.snowflakeid.autoconfigure.internal.schema.Migrations;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.MissingTableException;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.SqlErrors;
import io.github.snowflakeid.series.internal.Series;
import io.github.snowflakeid.series.internal.SeriesTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Prepares and checks the table of a series at start-up. It needs Spring's JDBC classes. */
final class SeriesTables {

    private SeriesTables() {}

    static void prepare(ConfigurableListableBeanFactory beans, DataSource application, Series series, UsedPools pools) {
        JdbcProperties.InitializeSchema when =
                TypedValues.of(beans, JdbcProperties.class).initializeSchema();
        Migrations migrations = new Migrations(beans);
        Map<DataSource, Boolean> mayCreate = new LinkedHashMap<>();
        for (DataSource database : targets(application)) {
            pools.add(database);
            mayCreate.put(database, migrations.run(database, when.appliesTo(database), () -> isMissing(database)));
        }
        migrations.await(() -> requireInAll(mayCreate, series));
    }

    /** A replica gets the table from its primary, so it is enough that some other database has it. */
    private static void requireInAll(Map<DataSource, Boolean> mayCreate, Series series) {
        List<MissingTableException> missing = new ArrayList<>();
        mayCreate.forEach((database, create) -> {
            try {
                SeriesTable.require(database, create);
                series.requireSameRule(database);
            } catch (MissingTableException e) {
                missing.add(e);
            } catch (SettingException e) {
                throw e;
            } catch (RuntimeException e) {
                // A DataSource may give connections only within a tenant's request. A missing table then fails the
                // first call.
                LogFactory.getLog(SnowflakeAutoConfiguration.class)
                        .warn("The table snowflake_series could not be checked or created: " + Messages.causes(e));
            }
        });
        for (MissingTableException each : missing) {
            if (missing.size() == mayCreate.size() || !SqlErrors.isReadOnly(each)) {
                throw each;
            }
        }
    }

    private static boolean isMissing(DataSource database) {
        try {
            return !SeriesTable.exists(database);
        } catch (RuntimeException reportedLater) {
            return false;
        }
    }

    /** A DataSource that routes has a table in each of its databases. */
    private static List<DataSource> targets(DataSource dataSource) {
        if (dataSource instanceof AbstractRoutingDataSource routing) {
            return Stream.concat(
                            routing.getResolvedDataSources().values().stream(),
                            Stream.ofNullable(routing.getResolvedDefaultDataSource()))
                    .distinct()
                    .flatMap(target -> targets(target).stream())
                    .toList();
        }
        return dataSource instanceof DelegatingDataSource wrapper
                        && wrapper.getTargetDataSource() instanceof AbstractRoutingDataSource routing
                ? targets(routing)
                : List.of(dataSource);
    }
}

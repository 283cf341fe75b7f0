package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import io.github.snowflakeid.autoconfigure.internal.beans.BeanNames;
import io.github.snowflakeid.autoconfigure.internal.beans.Clocks;
import io.github.snowflakeid.autoconfigure.internal.beans.Counters;
import io.github.snowflakeid.autoconfigure.internal.beans.Launch;
import io.github.snowflakeid.autoconfigure.internal.beans.NamedBeans;
import io.github.snowflakeid.autoconfigure.internal.schema.Migrations;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.MissingTableException;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.SqlErrors;
import io.github.snowflakeid.series.NumberSeries;
import io.github.snowflakeid.series.internal.Series;
import io.github.snowflakeid.series.internal.SeriesSettings;
import io.github.snowflakeid.series.internal.SeriesTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.util.ClassUtils;

/** A bean for each entry of {@code snowflake.series}. It needs no generator, so {@code @JdbcTest} has it alone. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties({SeriesProperties.class, JdbcProperties.class})
@Import(SeriesConfiguration.Registrar.class)
class SeriesConfiguration {

    private static final String FACTORY = "snowflakeSeriesFactory";

    /** Never created. Boot records in its definition which beans initialise the database. */
    @Bean(Migrations.MARKER)
    @Lazy
    @DependsOnDatabaseInitialization
    static Migrations.Marker snowflakeMigrationsMarker() {
        return new Migrations.Marker();
    }

    @Bean(FACTORY)
    static Factory snowflakeSeriesFactory(ConfigurableListableBeanFactory beans, Environment environment) {
        Counters.SERIES.requireSameNames(environment, beans, NumberSeries.class);
        return new Factory(beans);
    }

    record Registrar(Environment environment) implements ImportBeanDefinitionRegistrar {

        @Override
        public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
            for (String name : Counters.SERIES.names(environment)) {
                registry.registerBeanDefinition(
                        Counters.SERIES.beanName(name),
                        NamedBeans.definition(name, NumberSeries.class, FACTORY, "named"));
            }
        }
    }

    record Factory(ConfigurableListableBeanFactory beans) {

        NumberSeries named(String name) {
            SeriesSettings settings = beans.getBean(SeriesProperties.class).settings(name, Clocks.of(beans));
            if (BeanNames.of(beans, "javax.sql.DataSource").isEmpty()
                    || BeanNames.of(beans, "org.springframework.transaction.PlatformTransactionManager")
                            .isEmpty()
                    || !ClassUtils.isPresent(
                            "org.springframework.jdbc.core.JdbcTemplate", beans.getBeanClassLoader())) {
                throw new SettingException(
                        Counters.SERIES.beanName(name)
                                + " needs a JDBC or JPA transaction, and the application has no DataSource with a transaction manager. A series cannot work under R2DBC.",
                        "Add spring-boot-starter-jdbc or spring-boot-starter-data-jpa, or use a counter if gaps are acceptable.");
            }
            if (!Launch.isTraining()) {
                beans.getBeanProvider(DataSource.class).ifUnique(dataSource -> Tables.prepare(beans, dataSource));
            }
            return new Series(settings);
        }
    }

    /** It stands apart because it needs Spring's JDBC classes. */
    private static final class Tables {

        static void prepare(ConfigurableListableBeanFactory beans, DataSource application) {
            JdbcProperties.InitializeSchema when =
                    beans.getBean(JdbcProperties.class).initializeSchema();
            Migrations migrations = new Migrations(beans);
            Map<DataSource, Boolean> mayCreate = new LinkedHashMap<>();
            for (DataSource database : targets(application)) {
                mayCreate.put(database, migrations.run(database, when.appliesTo(database), () -> isMissing(database)));
            }
            migrations.await(() -> requireInAll(mayCreate));
        }

        /** A replica gets the table from its primary, so it is enough that some other database has it. */
        private static void requireInAll(Map<DataSource, Boolean> mayCreate) {
            List<MissingTableException> missing = new ArrayList<>();
            mayCreate.forEach((database, create) -> {
                try {
                    SeriesTable.require(database, create);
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
}

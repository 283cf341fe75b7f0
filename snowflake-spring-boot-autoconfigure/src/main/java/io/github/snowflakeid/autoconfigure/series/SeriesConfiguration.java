package io.github.snowflakeid.autoconfigure.series;

import io.github.snowflakeid.autoconfigure.internal.beans.BeanNames;
import io.github.snowflakeid.autoconfigure.internal.beans.Clocks;
import io.github.snowflakeid.autoconfigure.internal.beans.Counters;
import io.github.snowflakeid.autoconfigure.internal.beans.Launch;
import io.github.snowflakeid.autoconfigure.internal.beans.NamedBeans;
import io.github.snowflakeid.autoconfigure.internal.beans.UsedPools;
import io.github.snowflakeid.autoconfigure.internal.schema.MigrationsMarker;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.series.NumberSeries;
import io.github.snowflakeid.series.internal.Series;
import io.github.snowflakeid.series.internal.TransactionWatch;
import javax.sql.DataSource;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;

/** A bean for each entry of {@code snowflake.series}. It needs no generator, so {@code @JdbcTest} has it alone. */
@Configuration(proxyBeanMethods = false)
@Conditional(OnSeriesCondition.class)
@EnableConfigurationProperties
@Import({MigrationsMarker.class, SeriesConfiguration.Registrar.class})
class SeriesConfiguration {

    private static final String FACTORY = "snowflakeSeriesFactory";
    private static final String WATCH = "snowflakeTransactionWatch";

    @Bean(FACTORY)
    static Factory snowflakeSeriesFactory(ConfigurableListableBeanFactory beans) {
        return new Factory(beans, TypedValues.of(beans, SeriesProperties.class), new UsedPools());
    }

    private static boolean hasSpringJdbc() {
        return ClassUtils.isPresent(
                "org.springframework.jdbc.core.JdbcTemplate", SeriesConfiguration.class.getClassLoader());
    }

    record Registrar(Environment environment) implements ImportBeanDefinitionRegistrar {

        @Override
        public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
            if (hasSpringJdbc() && !registry.containsBeanDefinition(WATCH)) {
                RootBeanDefinition watch = new RootBeanDefinition(TransactionWatch.class);
                watch.setRole(BeanDefinition.ROLE_INFRASTRUCTURE);
                registry.registerBeanDefinition(WATCH, watch);
            }
            for (String name : Counters.SERIES.names(environment)) {
                registry.registerBeanDefinition(
                        Counters.SERIES.beanName(name),
                        NamedBeans.definition(name, NumberSeries.class, FACTORY, "named"));
            }
        }
    }

    record Factory(ConfigurableListableBeanFactory beans, SeriesProperties declared, UsedPools pools) {

        NumberSeries named(String name) {
            if (BeanNames.of(beans, "javax.sql.DataSource").isEmpty()
                    || BeanNames.of(beans, "org.springframework.transaction.PlatformTransactionManager")
                            .isEmpty()
                    || !hasSpringJdbc()) {
                throw new SettingException(
                        Counters.SERIES.beanName(name)
                                + " needs a DataSource bean and a JDBC or JPA transaction manager that uses it, and the"
                                + " application lacks one of them. A series cannot work under R2DBC, or on connections"
                                + " that only Hibernate can reach.",
                        "Add spring-boot-starter-jdbc or spring-boot-starter-data-jpa with a DataSource, or use a counter"
                                + " if gaps are acceptable.");
            }
            Series series = declared.series(name, Clocks.of(beans), this::database);
            if (!Launch.isTraining()) {
                beans.getBeanProvider(DataSource.class)
                        .ifUnique(dataSource -> SeriesTables.prepare(beans, dataSource, series, pools));
            }
            return series;
        }

        private DataSource database() {
            DataSource database = beans.getBeanProvider(DataSource.class).getIfUnique();
            if (database == null) {
                throw new IllegalStateException(Messages.of(
                        "A series was read outside a transaction, and the application has several DataSources.",
                        "Read it in a transaction of the documents' database, which may be read-only."));
            }
            return database;
        }
    }
}

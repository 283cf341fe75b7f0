package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.autoconfigure.internal.beans.Clocks;
import io.github.snowflakeid.autoconfigure.internal.beans.Counters;
import io.github.snowflakeid.autoconfigure.internal.beans.Generators;
import io.github.snowflakeid.autoconfigure.internal.beans.ShutdownOrder;
import io.github.snowflakeid.autoconfigure.internal.beans.Stores;
import io.github.snowflakeid.autoconfigure.internal.settings.NearMisses;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.internal.run.Checkpoints;
import io.github.snowflakeid.series.NumberSeries;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.LazyInitializationExcludeFilter;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Provides an {@link IdGenerator} and its {@link IdLayout} from {@code snowflake.*}, unless the application has its own. */
@AutoConfiguration(beforeName = "com.baomidou.mybatisplus.autoconfigure.IdentifierGeneratorAutoConfiguration")
@Conditional(SnowflakeAutoConfiguration.OnEnabledCondition.class)
@EnableConfigurationProperties
@Import({Integrations.class, NamedBeanRegistrar.class})
public final class SnowflakeAutoConfiguration {

    private static final String GENERATOR = "snowflakeIdGenerator";
    private static final String RENAMED_GENERATOR = "io.github.snowflakeid.generator";

    private final ConfigurableEnvironment environment;
    private final ConfigurableListableBeanFactory beans;
    private final SnowflakeProperties properties;

    SnowflakeAutoConfiguration(ConfigurableEnvironment environment, ConfigurableListableBeanFactory beans) {
        properties = TypedValues.of(beans, SnowflakeProperties.class);
        new NearMisses(beans.getBeanClassLoader()).check(environment);
        Generators.NAMED.requireSameNames(environment, beans, SnowflakeGenerator.class);
        Counters.NAMED.requireSameNames(environment, beans, IdCounter.class);
        Counters.SERIES.requireSameNames(environment, beans, NumberSeries.class);
        this.environment = environment;
        this.beans = beans;
    }

    @Bean
    static ConfigurationPropertiesBindHandlerAdvisor snowflakeTypedValues() {
        return TypedValues::new;
    }

    @Bean
    @ConditionalOnMissingBean
    IdLayout snowflakeIdLayout() {
        IdLayout configured = properties.toLayout();
        return isOurs(GENERATOR) || isOurs(RENAMED_GENERATOR)
                ? configured
                : LayoutBean.ofOwnGenerator(beans).orElse(configured);
    }

    private boolean isOurs(String generator) {
        return beans.containsBeanDefinition(generator)
                && beans.getBeanDefinition(generator).getRole() == BeanDefinition.ROLE_SUPPORT;
    }

    @Bean
    static SmartInitializingSingleton snowflakeBeanCheck(ListableBeanFactory beans) {
        return () -> {
            Counters.requireOwnNames(beans);
            LayoutBean.warnIfUntrue(beans);
        };
    }

    @Bean
    @ConditionalOnClass(name = "org.postgresql.Driver")
    DatabaseWorkerCheck snowflakeDatabaseWorkerCheck() {
        return new DatabaseWorkerCheck(beans);
    }

    @Bean(Stores.BEAN_NAME)
    Stores snowflakeMarkStores(@SnowflakeDataSource ObjectProvider<DataSource> marked) {
        return new Stores(beans, marked);
    }

    @Bean(GeneratorFactory.BEAN_NAME)
    GeneratorFactory snowflakeGeneratorFactory(Stores stores) {
        return new GeneratorFactory(environment, beans, properties, stores);
    }

    @Bean(GENERATOR)
    @Role(BeanDefinition.ROLE_SUPPORT)
    @ConditionalOnMissingBean(value = IdGenerator.class, name = GENERATOR)
    SnowflakeGenerator snowflakeIdGenerator(IdLayout layout, GeneratorFactory factory) {
        return factory.unnamed(layout);
    }

    /** Many applications have a class of their own called {@code SnowflakeIdGenerator}, whose bean takes our name. */
    @Bean(RENAMED_GENERATOR)
    @Role(BeanDefinition.ROLE_SUPPORT)
    @ConditionalOnBean(name = GENERATOR)
    @ConditionalOnMissingBean(IdGenerator.class)
    SnowflakeGenerator renamedSnowflakeIdGenerator(IdLayout layout, GeneratorFactory factory) {
        return factory.unnamed(layout);
    }

    @Bean
    @Lazy
    CounterStores snowflakeCounterStores(Stores stores) {
        return new CounterStores(properties, stores, beans);
    }

    @Bean
    @Lazy
    @ConditionalOnMissingBean
    IdCounters snowflakeIdCounters(CounterStores stores) {
        return new IdCounters(stores::ofStrategy, properties.namespace(), new BootLogger(), Clocks.of(beans));
    }

    /** It runs before any ordinary bean is made, so a CRaC hook that such a bean registers can take IDs. */
    @Bean
    static BeanFactoryPostProcessor snowflakeCheckpointHook() {
        return beans -> Checkpoints.listen();
    }

    @Bean
    static ShutdownOrder snowflakeShutdownOrder(ConfigurableListableBeanFactory beans) {
        return new ShutdownOrder(beans);
    }

    /** With lazy initialisation, a bad setting must still stop start-up. */
    @Bean
    static LazyInitializationExcludeFilter snowflakeEagerGenerator() {
        return (name, definition, type) ->
                name.equals(RENAMED_GENERATOR) || (name.equals(GENERATOR) && IdGenerator.class.isAssignableFrom(type));
    }

    /** {@code @ConditionalOnProperty} would take "true " or an empty value for false. */
    static final class OnEnabledCondition implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return TypedValues.bind(
                    context.getEnvironment(), "enabled", Bindable.of(Boolean.class), SnowflakeProperties.ENABLED);
        }
    }
}

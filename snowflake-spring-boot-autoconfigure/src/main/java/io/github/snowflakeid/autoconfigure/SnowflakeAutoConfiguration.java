package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.GeneratorStatus;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.autoconfigure.internal.KnownKey;
import io.github.snowflakeid.autoconfigure.internal.StoreFactory;
import io.github.snowflakeid.autoconfigure.internal.Stores;
import io.github.snowflakeid.autoconfigure.internal.TypedValues;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.host.HostClaim;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.LazyInitializationExcludeFilter;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.env.ConfigurableEnvironment;

/** Provides an {@link IdGenerator} and its {@link IdLayout} from {@code snowflake.*}, unless the application has its own. */
@AutoConfiguration(beforeName = "com.baomidou.mybatisplus.autoconfigure.IdentifierGeneratorAutoConfiguration")
@ImportRuntimeHints(SnowflakeRuntimeHints.class)
@Conditional(OnEnabledCondition.class)
@EnableConfigurationProperties({SnowflakeProperties.class, StaticProperties.class})
@Import(Integrations.class)
public final class SnowflakeAutoConfiguration {

    private static final String GENERATOR = "snowflakeIdGenerator";
    private static final String RENAMED_GENERATOR = "io.github.snowflakeid.generator";

    private final ConfigurableEnvironment environment;
    private final ConfigurableListableBeanFactory beans;
    private final SnowflakeProperties properties;

    SnowflakeAutoConfiguration(
            ConfigurableEnvironment environment,
            ConfigurableListableBeanFactory beans,
            SnowflakeProperties properties) {
        NearMisses.check(environment, KnownKey.allIn(beans));
        this.environment = environment;
        this.beans = beans;
        this.properties = properties;
    }

    @Bean
    static ConfigurationPropertiesBindHandlerAdvisor snowflakeTypedValues() {
        return TypedValues::new;
    }

    @Bean
    @ConditionalOnMissingBean
    IdLayout snowflakeIdLayout() {
        return properties.toLayout();
    }

    @Bean(Stores.BEAN_NAME)
    Stores snowflakeMarkStores(List<StoreFactory> factories) {
        return new Stores(factories);
    }

    @Bean(GENERATOR)
    @ConditionalOnMissingBean(value = IdGenerator.class, name = GENERATOR)
    SnowflakeGenerator snowflakeIdGenerator(
            IdLayout layout, Stores stores, ObjectProvider<SnowflakeGeneratorCustomizer> customizers) {
        StrategyChoice choice = StrategyChoice.make(properties, stores, beans);
        SnowflakeGenerator.Builder builder = properties.toBuilder()
                .layout(layout)
                .strategy(choice.strategy())
                .logger(new BootLogger())
                .applicationName(environment.getProperty("spring.application.name", ""));
        setStateDirectory(builder, choice.strategy() instanceof MarkStore ? null : properties.stateDirectory());
        customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
        SnowflakeGenerator generator = builder.build();
        announce(generator, choice);
        if (!generator.layout().equals(layout)) {
            LogFactory.getLog(SnowflakeAutoConfiguration.class)
                    .warn(
                            "A customizer or a datacenter ID changed the generator's layout, so the IdLayout bean misreads its IDs."
                                    + " Define an IdLayout bean with this layout: " + generator.layout());
        }
        if (choice.name().equals(StrategyChoice.STATIC)) {
            CollisionWarnings.warnIfRandom(generator.layout(), environment);
        } else if (properties.strategy() == null && choice.name().equals(StrategyChoice.HOSTNAME)) {
            CollisionWarnings.warnOfDefault(
                    properties, generator.layout(), environment, StrategyChoice.hostname(properties), HostClaim.FOLDER);
        }
        return generator;
    }

    /** Many applications have a class of their own called {@code SnowflakeIdGenerator}, whose bean takes our name. */
    @Bean(RENAMED_GENERATOR)
    @ConditionalOnBean(name = GENERATOR)
    @ConditionalOnMissingBean(IdGenerator.class)
    SnowflakeGenerator renamedSnowflakeIdGenerator(
            IdLayout layout, Stores stores, ObjectProvider<SnowflakeGeneratorCustomizer> customizers) {
        return snowflakeIdGenerator(layout, stores, customizers);
    }

    @Bean
    static CloseLast snowflakeCloseLast(ConfigurableListableBeanFactory beans) {
        return new CloseLast(beans);
    }

    @Bean
    static RestartForRelease snowflakeRestartForRelease(ConfigurableListableBeanFactory beans) {
        return new RestartForRelease(beans);
    }

    /** With lazy initialisation, a bad setting must still stop start-up. */
    @Bean
    static LazyInitializationExcludeFilter snowflakeEagerGenerator() {
        return (name, definition, type) -> name.equals(RENAMED_GENERATOR)
                || (name.equals(GENERATOR) && IdGenerator.class.isAssignableFrom(type))
                || type == CloseLast.class;
    }

    private static void setStateDirectory(SnowflakeGenerator.Builder builder, @Nullable String directory) {
        if (directory == null) {
            builder.defaultStateDirectory();
            return;
        }
        try {
            builder.stateDirectory(Path.of(TypedValues.resolved("state-directory", directory)));
        } catch (InvalidPathException e) {
            throw new SettingException("state-directory", e.getInput(), "not a path.", "Give a directory's path.");
        }
    }

    private static void announce(SnowflakeGenerator generator, StrategyChoice choice) {
        GeneratorStatus status = generator.status();
        IdLayout layout = generator.layout();
        LogFactory.getLog(SnowflakeAutoConfiguration.class)
                .info("Snowflake IDs: strategy " + choice.name()
                        + (layout.datacenterBits() > 0 ? ", datacenter " + status.datacenterId() : "") + ", worker ID "
                        + status.workerId().orElse(-1) + "; layout: " + layout + "; runs out " + layout.exhaustedAt());
    }
}

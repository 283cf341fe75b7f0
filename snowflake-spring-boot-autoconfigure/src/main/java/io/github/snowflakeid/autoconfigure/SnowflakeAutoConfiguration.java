package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.GeneratorStatus;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.internal.SettingException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.LazyInitializationExcludeFilter;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;

/** Provides an {@link IdGenerator} and its {@link IdLayout} from {@code snowflake.*}, unless the application has its own. */
@AutoConfiguration(beforeName = "com.baomidou.mybatisplus.autoconfigure.IdentifierGeneratorAutoConfiguration")
@ImportRuntimeHints(SnowflakeRuntimeHints.class)
@Conditional(OnEnabledCondition.class)
@Import({
    EtcdOffer.class,
    JdbcOffer.class,
    HibernateConfiguration.class,
    DataJdbcConfiguration.class,
    MybatisPlusConfiguration.class
})
public final class SnowflakeAutoConfiguration {

    static final String GENERATOR = "snowflakeIdGenerator";

    private final Environment environment;
    private final SettingsReader settings;
    private final SnowflakeProperties properties;

    SnowflakeAutoConfiguration(ConfigurableEnvironment environment) {
        NearMisses.check(environment);
        this.environment = environment;
        settings = new SettingsReader(environment);
        properties = settings.read();
    }

    @Bean
    @ConditionalOnMissingBean
    IdLayout snowflakeIdLayout() {
        return LayoutSettings.toLayout(properties);
    }

    @Bean(StrategyChoice.BEAN_NAME)
    @ConditionalOnMissingBean(IdGenerator.class)
    StrategyChoice snowflakeStrategyChoice(ConfigurableListableBeanFactory beans) {
        return StrategyChoice.make(properties, settings, beans);
    }

    @Bean(GENERATOR)
    @ConditionalOnMissingBean(IdGenerator.class)
    SnowflakeGenerator snowflakeIdGenerator(
            IdLayout layout, StrategyChoice choice, ObjectProvider<SnowflakeGeneratorCustomizer> customizers) {
        SnowflakeGenerator.Builder builder = builder(properties).layout(layout).strategy(choice.strategy());
        customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
        SnowflakeGenerator generator = builder.build();
        announce(generator, choice);
        if (!generator.layout().equals(layout)) {
            LogFactory.getLog(SnowflakeAutoConfiguration.class)
                    .warn(
                            "A customizer or a datacenter ID changed the generator's layout, so the IdLayout bean misreads its IDs."
                                    + " Define an IdLayout bean with this layout: " + generator.layout());
        }
        if (properties.strategy() == null && choice.name().equals("hostname")) {
            StrategyChoice.warnOfDefault(properties, generator.layout(), environment);
        }
        return generator;
    }

    @Bean
    static CloseLast snowflakeCloseLast(ConfigurableListableBeanFactory beans) {
        return new CloseLast(beans);
    }

    /** With lazy initialisation, a bad setting must still stop start-up. */
    @Bean
    static LazyInitializationExcludeFilter snowflakeEagerGenerator() {
        return (name, definition, type) -> name.equals(GENERATOR) || type == CloseLast.class;
    }

    private static SnowflakeGenerator.Builder builder(SnowflakeProperties properties) {
        SnowflakeGenerator.Builder builder = SnowflakeGenerator.builder()
                .namespace(properties.namespace())
                .minWorkerId(properties.minWorkerId())
                .acquireTimeout(properties.acquireTimeout())
                .randomSequenceStart(properties.randomSequenceStart())
                .maxBorrow(properties.clock().maxBorrow())
                .maxRollback(properties.clock().maxRollback())
                .maxWait(properties.clock().maxWait());
        if (properties.datacenterId() != null) {
            builder.datacenterId(properties.datacenterId());
        }
        if (properties.maxWorkerId() != null) {
            builder.maxWorkerId(properties.maxWorkerId());
        }
        if (properties.reserveAhead() != null) {
            builder.reserveAhead(properties.reserveAhead());
        }
        String directory = properties.stateDirectory();
        try {
            return directory == null ? builder.defaultStateDirectory() : builder.stateDirectory(Path.of(directory));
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

package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.GeneratorStatus;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.autoconfigure.internal.beans.Clocks;
import io.github.snowflakeid.autoconfigure.internal.beans.DatabaseFactory;
import io.github.snowflakeid.autoconfigure.internal.beans.Generators;
import io.github.snowflakeid.autoconfigure.internal.beans.Stores;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.internal.SettingException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.ConfigurableEnvironment;

/** Builds the default generator and the named ones from their settings, and says in the log what each became. */
final class GeneratorFactory {

    static final String BEAN_NAME = "snowflakeGeneratorFactory";

    private final ConfigurableEnvironment environment;
    private final ConfigurableListableBeanFactory beans;
    private final SnowflakeProperties shared;
    private final Stores stores;

    GeneratorFactory(
            ConfigurableEnvironment environment,
            ConfigurableListableBeanFactory beans,
            SnowflakeProperties shared,
            Stores stores) {
        this.environment = environment;
        this.beans = beans;
        this.shared = shared;
        this.stores = stores;
    }

    SnowflakeGenerator unnamed(IdLayout layout) {
        return build("Snowflake IDs", shared, null, layout, builder -> {});
    }

    /** A customizer sets such things as the clock of every generator, but cannot give a named one another's marks. */
    SnowflakeGenerator named(String name) {
        try {
            GeneratorsProperties.Generator own =
                    TypedValues.of(beans, GeneratorsProperties.class).get(name);
            SnowflakeProperties settings = own.over(shared, name);
            IdLayout layout = settings.toLayout();
            return build(
                    "Snowflake IDs of generator " + name,
                    settings,
                    own.workerId(),
                    layout,
                    builder -> builder.layout(layout).namespace(settings.namespace()));
        } catch (SettingException e) {
            throw Generators.NAMED.about(name, e);
        }
    }

    IdLayout layout(String name) {
        try {
            return TypedValues.of(beans, GeneratorsProperties.class)
                    .get(name)
                    .over(shared, name)
                    .toLayout();
        } catch (SettingException e) {
            throw Generators.NAMED.about(name, e);
        }
    }

    private SnowflakeGenerator build(
            String title,
            SnowflakeProperties settings,
            @Nullable Integer ownWorkerId,
            IdLayout layout,
            SnowflakeGeneratorCustomizer last) {
        StrategyChoice choice = StrategyChoice.make(settings, ownWorkerId, stores, beans);
        SnowflakeGenerator.Builder builder = settings.toBuilder()
                .layout(layout)
                .strategy(choice.strategy())
                .clock(Clocks.of(beans))
                .logger(new BootLogger())
                .applicationName(environment.getProperty("spring.application.name", ""));
        setStateDirectory(
                builder,
                choice.strategy() instanceof MarkStore && !choice.byDefault()
                        ? null
                        : TypedValues.of(beans, StateProperties.class).stateDirectory());
        DatabaseFactory database = choice.database();
        if (database != null) {
            // The same application may be running with the strategy local, as during its first rollout with a store.
            builder.beside(TypedValues.of(beans, HostnameProperties.class).neighbour());
        }
        beans.getBeanProvider(SnowflakeGeneratorCustomizer.class)
                .orderedStream()
                .forEach(customizer -> customizer.customize(builder));
        last.customize(builder);
        SnowflakeGenerator generator = database == null
                ? builder.build()
                : new DefaultStrategy(stores, beans).explainingClaim(database, builder::build);
        announce(title, generator, choice);
        if (choice.name().equals(StrategyChoice.STATIC)
                && ownWorkerId == null
                && hasPlaceholder("snowflake.worker-id")) {
            CollisionWarnings.warnIfRandom(generator.layout(), environment);
        }
        return generator;
    }

    private boolean hasPlaceholder(String key) {
        Binder unresolved = new Binder(ConfigurationPropertySources.get(environment));
        return unresolved.bind(key, String.class).orElse("").contains("${");
    }

    private static void setStateDirectory(SnowflakeGenerator.Builder builder, @Nullable String directory) {
        if (directory == null) {
            builder.defaultStateDirectory();
            return;
        }
        try {
            builder.stateDirectory(Path.of(directory));
        } catch (InvalidPathException e) {
            throw new SettingException("state-directory", e.getInput(), "not a path.", "Give a directory's path.");
        }
    }

    private static void announce(String title, SnowflakeGenerator generator, StrategyChoice choice) {
        GeneratorStatus status = generator.status();
        IdLayout layout = generator.layout();
        LogFactory.getLog(SnowflakeAutoConfiguration.class)
                .info(title + ": strategy " + choice.name()
                        + (layout.datacenterBits() > 0 ? ", datacenter " + status.datacenterId() : "") + ", worker ID "
                        + status.workerId().orElse(-1) + "; layout: " + layout + "; runs out " + layout.exhaustedAt()
                        + (choice.byDefault() && choice.database() == null
                                ? ". That is safe on one host only, so a deployment needs a database or snowflake.strategy."
                                : ""));
    }
}

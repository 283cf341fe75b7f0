package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.internal.SettingException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.convert.ConverterNotFoundException;
import org.springframework.core.env.Environment;

/** Binds settings as people type them: spaces around a value are dropped, and an empty value counts as unset. */
final class SettingsReader implements BindHandler {

    private static final Map<String, String> STRATEGY_OF_KEY =
            Map.of("snowflake.worker-id", "static", "snowflake.etcd.", "etcd", "snowflake.jdbc.", "jdbc");

    private final PropertySourcesPlaceholdersResolver verbatim;
    private final Binder binder;
    private @Nullable String strategy;

    SettingsReader(Environment environment) {
        verbatim = new PropertySourcesPlaceholdersResolver(environment);
        binder = new Binder(ConfigurationPropertySources.get(environment), value -> {
            Object resolved = verbatim.resolvePlaceholders(value instanceof CharSequence ? value.toString() : value);
            return resolved instanceof String text ? text.strip() : resolved;
        });
    }

    boolean isEnabled() {
        return unwrap(() -> binder.bind("snowflake.enabled", Bindable.of(Boolean.class), this)
                .orElse(true));
    }

    SnowflakeProperties read() {
        return unwrap(() -> {
            strategy = binder.bind("snowflake.strategy", Bindable.of(String.class), this)
                    .orElse(null);
            return binder.bindOrCreate("snowflake", Bindable.of(SnowflakeProperties.class), this);
        });
    }

    /** Picks one of a property's named values, in any letter case. */
    static String choice(String key, String typed, List<String> names) {
        String name = typed.toLowerCase(Locale.ROOT);
        if (!names.contains(name)) {
            throw new SettingException(key, typed, "unknown.", "Use one of " + String.join(", ", names) + ".");
        }
        return name;
    }

    @Override
    public @Nullable Object onSuccess(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
        // A null would end a list early; the list's reader skips its empty items.
        if (result.equals("") && !name.isLastElementIndexed()) {
            return null;
        }
        // A password is the one value whose spaces may be meant.
        ConfigurationProperty property = context.getConfigurationProperty();
        if (name.toString().equals("snowflake.etcd.password") && property != null) {
            return verbatim.resolvePlaceholders(property.getValue().toString());
        }
        return result;
    }

    @Override
    public @Nullable Object onFailure(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error) throws Exception {
        // YAML gives an empty value to a group with no keys under it.
        if (error instanceof ConverterNotFoundException
                && target.getType().toClass().isRecord()) {
            return null;
        }
        ConfigurationProperty property = context.getConfigurationProperty();
        if (error instanceof BindException || property == null) {
            throw error;
        }
        if (belongsToAnotherStrategy(name.toString())) {
            return null;
        }
        Class<?> type = target.getType().toClass();
        String form = type == Duration.class
                ? "a duration such as 250ms, 10s or 5m"
                : type == Boolean.class ? "true or false" : type == Integer.class ? "a whole number" : "plain text";
        throw new SettingException(
                name.subName(1).toString(),
                verbatim.resolvePlaceholders(property.getValue().toString()),
                "not " + form + ".",
                "Write " + form
                        + (property.getOrigin() == null ? "." : " (the value is from " + property.getOrigin() + ")."));
    }

    private boolean belongsToAnotherStrategy(String name) {
        return strategy != null
                && STRATEGY_OF_KEY.entrySet().stream()
                        .anyMatch(owner -> name.startsWith(owner.getKey())
                                && !owner.getValue().equalsIgnoreCase(strategy));
    }

    private static <T> T unwrap(Supplier<T> binding) {
        try {
            return binding.get();
        } catch (BindException e) {
            throw e.getCause() instanceof SettingException ours ? ours : e;
        }
    }
}

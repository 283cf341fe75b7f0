package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.internal.SettingException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.env.Environment;

/**
 * Reads settings as people type them: spaces around a value are dropped, and an empty value counts as unset. It goes key
 * by key because Boot's binder does neither, and would take longer than all the rest of our start-up.
 */
final class SettingsReader {

    private final Environment environment;
    private final Iterable<ConfigurationPropertySource> sources;

    SettingsReader(Environment environment) {
        this.environment = environment;
        sources = ConfigurationPropertySources.get(environment);
    }

    boolean isEnabled() {
        return flag("enabled");
    }

    SnowflakeProperties read() {
        String strategy = text("strategy");
        if (strategy != null) {
            strategy = choice("strategy", strategy, List.of("static", "hostname", "etcd", "jdbc"));
        }
        return new SnowflakeProperties(
                isEnabled(),
                strategy,
                strategy == null || strategy.equals("static") ? number("worker-id") : null,
                number("datacenter-id"),
                text("hostname"),
                Objects.requireNonNullElse(number("min-worker-id"), 0),
                number("max-worker-id"),
                text("namespace", "default"),
                "etcd".equals(strategy) || "jdbc".equals(strategy) ? null : place("state-directory"),
                duration("reserve-ahead", ChronoUnit.SECONDS),
                duration("acquire-timeout", ChronoUnit.SECONDS, 30),
                flag("random-sequence-start"),
                new SnowflakeProperties.Layout(
                        text("layout.preset", "twitter"),
                        text("layout.epoch"),
                        duration("layout.tick", ChronoUnit.MILLIS),
                        number("layout.timestamp-bits"),
                        number("layout.datacenter-bits"),
                        number("layout.worker-bits"),
                        number("layout.sequence-bits")),
                new SnowflakeProperties.Clock(
                        duration("clock.max-borrow", ChronoUnit.MILLIS, 250),
                        duration("clock.max-rollback", ChronoUnit.MILLIS, 10_000),
                        duration("clock.max-wait", ChronoUnit.MILLIS, 1_000)));
    }

    /** Read only when needed, so that another strategy ignores these keys. */
    SnowflakeProperties.Etcd etcd() {
        return new SnowflakeProperties.Etcd(
                endpoints(),
                Objects.requireNonNullElse(place("etcd.prefix"), "/snowflake"),
                duration("etcd.lease-ttl", ChronoUnit.SECONDS, 10),
                duration("etcd.request-timeout", ChronoUnit.SECONDS, 2),
                text("etcd.username"),
                // A password is the one value whose spaces may be meant.
                text("etcd.password") == null ? null : verbatim("etcd.password"),
                new SnowflakeProperties.Etcd.Ssl(text("etcd.ssl.bundle")));
    }

    SnowflakeProperties.Jdbc jdbc() {
        return new SnowflakeProperties.Jdbc(
                text("jdbc.table-name", "snowflake_worker"),
                choice(
                        "jdbc.initialize-schema",
                        text("jdbc.initialize-schema", "embedded"),
                        List.of("always", "embedded", "never")));
    }

    List<String> endpoints() {
        if (find("etcd.endpoints") == null && find("etcd.endpoints[0]") == null) {
            return List.of();
        }
        return Binder.get(environment)
                .bind("snowflake.etcd.endpoints", Bindable.listOf(String.class))
                .orElse(List.of())
                .stream()
                .map(String::strip)
                .filter(endpoint -> !endpoint.isEmpty())
                .toList();
    }

    /** Picks one of a property's named values, in any letter case. */
    static String choice(String key, String typed, List<String> names) {
        String name = typed.toLowerCase(Locale.ROOT);
        if (!names.contains(name)) {
            throw new SettingException(key, typed, "unknown.", "Use one of " + String.join(", ", names) + ".");
        }
        return name;
    }

    /** True unless set otherwise. */
    private boolean flag(String key) {
        String text = text(key, "true");
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "on", "yes", "1" -> true;
            case "false", "off", "no", "0" -> false;
            default -> throw malformed(key, text, "true or false");
        };
    }

    private @Nullable Integer number(String key) {
        String text = text(key);
        try {
            return text == null ? null : Integer.valueOf(text);
        } catch (NumberFormatException e) {
            throw malformed(key, String.valueOf(text), "a whole number");
        }
    }

    private Duration duration(String key, ChronoUnit unit, long otherwise) {
        return Objects.requireNonNullElse(duration(key, unit), Duration.of(otherwise, unit));
    }

    private @Nullable Duration duration(String key, ChronoUnit unit) {
        String text = text(key);
        try {
            return text == null ? null : DurationStyle.detectAndParse(text, unit);
        } catch (IllegalArgumentException e) {
            throw malformed(key, String.valueOf(text), "a duration such as 250ms, 10s or 5m");
        }
    }

    /** Where marks are kept. Any text would do, so a missing variable would silently part this instance from the others. */
    private @Nullable String place(String key) {
        String text = text(key);
        if (text != null && text.contains("${")) {
            throw new SettingException(
                    key, text, "an unresolved placeholder.", "Define that variable, or remove the key.");
        }
        return text;
    }

    private String text(String key, String otherwise) {
        return Objects.requireNonNullElse(text(key), otherwise);
    }

    private @Nullable String text(String key) {
        String text = verbatim(key).strip();
        return text.isEmpty() ? null : text;
    }

    private String verbatim(String key) {
        ConfigurationProperty property = find(key);
        return property == null
                ? ""
                : environment.resolvePlaceholders(property.getValue().toString());
    }

    private @Nullable ConfigurationProperty find(String key) {
        ConfigurationPropertyName name = ConfigurationPropertyName.of("snowflake." + key);
        for (ConfigurationPropertySource source : sources) {
            ConfigurationProperty property = source.getConfigurationProperty(name);
            if (property != null) {
                return property;
            }
        }
        return null;
    }

    private SettingException malformed(String key, String text, String form) {
        ConfigurationProperty property = find(key);
        String origin = property == null || property.getOrigin() == null
                ? ""
                : " (the value is from " + property.getOrigin() + ")";
        return new SettingException(key, text, "not " + form + ".", "Write " + form + origin + ".");
    }
}

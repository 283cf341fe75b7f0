package io.github.snowflakeid.autoconfigure.internal.settings;

import io.github.snowflakeid.internal.Defaults;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.context.properties.ConstructorBound;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.env.Environment;

/**
 * Makes Boot's binder take values as people type them: spaces around a value are dropped, an empty value counts as
 * unset, and a malformed or unresolved one is reported with its key and the form to use. It acts only on {@link OwnProperties}.
 */
public final class TypedValues extends AbstractBindHandler {

    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{[^{}]*}?");

    private final Map<ConfigurationPropertyName, Bindable<?>> declaredTargets = new HashMap<>();
    private boolean ours;

    /** Boot makes a new chain of handlers for each bean that it binds. */
    public TypedValues(BindHandler parent) {
        super(parent);
    }

    /** Binds settings that are no bean, so that they cost nothing and cannot fail until they are used. */
    public static <T extends OwnProperties> T of(BeanFactory beans, Class<T> record) {
        return record.cast(ConstructorBound.from(beans, record.getName(), record));
    }

    /** Binds one key, for a decision that is made before its record may be bound. */
    public static <T> T bind(Environment environment, String key, Bindable<T> target, T otherwise) {
        TypedValues handler = new TypedValues(BindHandler.DEFAULT);
        handler.ours = true;
        return Binder.get(environment)
                .bind(KnownKey.PREFIX + key, target, handler)
                .orElse(otherwise);
    }

    /** For code that runs in a test slice too, where the generator's settings are not bound. */
    public static Duration acquireTimeout(Environment environment) {
        String typed =
                bind(environment, "acquire-timeout", Bindable.of(String.class), Defaults.ACQUIRE_TIMEOUT_SECONDS + "s");
        return DurationStyle.detectAndParse(typed, ChronoUnit.SECONDS);
    }

    public static ZoneId zone(String key, String typed) {
        try {
            return ZoneId.of(typed);
        } catch (DateTimeException e) {
            throw new SettingException(
                    key,
                    typed,
                    "not a time zone.",
                    "Use a name such as UTC or Asia/Shanghai. In YAML, put an offset in quotes: \"+10:00\".");
        }
    }

    /** The refusal of a value that is not one of a key's named values. */
    public static SettingException unknown(String key, String typed, Stream<String> names) {
        return new SettingException(
                key, typed, "unknown.", names.collect(Collectors.joining(", ", "Use one of ", ".")));
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> Bindable<T> onStart(ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
        Class<?> type = target.getType().toClass();
        ours |= context.getDepth() == 0 && OwnProperties.class.isAssignableFrom(type);
        if (ours && (type.isRecord() || type == Map.class)) {
            // YAML gives a group with nothing under it an empty value, which is not the group's own.
            return super.onStart(
                    name, target.withBindRestrictions(Bindable.BindRestriction.NO_DIRECT_PROPERTY), context);
        }
        if (ours && type != List.class && !name.isNumericIndex(name.getNumberOfElements() - 1)) {
            // As an Object, the value reaches onSuccess unconverted, with its placeholders resolved.
            declaredTargets.put(name, target);
            return super.onStart(name, (Bindable<T>) Bindable.of(Object.class), context);
        }
        return super.onStart(name, target, context);
    }

    @Override
    public @Nullable Object onSuccess(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
        Object value = super.onSuccess(name, target, context, result);
        Bindable<?> declared = declaredTargets.remove(name);
        if (declared != null && value != null) {
            String text = value.toString();
            KeyTraits traits = declared.getAnnotation(KeyTraits.class);
            boolean secret = traits != null && traits.secret();
            refuseDollarInFormat(context.getConfigurationProperty());
            refuseUnresolved(name, text, secret);
            return text.isBlank()
                    ? null
                    : convert(secret ? text : text.strip(), declared, context.getConfigurationProperty());
        }
        if (ours && value instanceof List<?> items) {
            items.forEach(item -> refuseUnresolved(name, String.valueOf(item), false));
            return items.stream()
                    .map(item -> item instanceof String text ? text.strip() : item)
                    .filter(item -> !"".equals(item))
                    .toList();
        }
        return value;
    }

    /** Boot takes <code>${date:yyyy}</code> for a variable, and its default would be printed as it stands. */
    private static void refuseDollarInFormat(ConfigurationProperty property) {
        String typed = property.getValue().toString();
        if (property.getName().toString().endsWith(".format") && typed.matches(".*\\$\\{(date|number|scope)[:}].*")) {
            throw new SettingException(
                    property.getName() + " is " + Messages.quote(typed) + ", in which Spring reads ${…} as a variable.",
                    "Leave out the $, as in {date:yyyyMMdd}-{number}.");
        }
    }

    /** Boot leaves a missing variable as text, which could part this instance from the others. A secret may hold any text. */
    private static void refuseUnresolved(ConfigurationPropertyName name, String text, boolean secret) {
        Matcher placeholder = PLACEHOLDER.matcher(text);
        if (secret ? placeholder.matches() : placeholder.find()) {
            throw new SettingException(
                    name + " has an unresolved placeholder"
                            + (secret ? "." : ": " + Messages.quote(placeholder.group()) + "."),
                    "Define that variable, or remove the key.");
        }
    }

    private static @Nullable Object convert(String text, Bindable<?> target, ConfigurationProperty property) {
        String key = property.getName().toString().substring(KnownKey.PREFIX.length());
        Class<?> type = target.getType().toClass();
        if (property.getValue() instanceof Number number) {
            YamlOctal.refuse(key, number, property.getOrigin());
        }
        try {
            // Spring's converter would read "1 0" as 10 and "#10" as 16.
            return type == Integer.class
                    ? Integer.valueOf(text)
                    : ApplicationConversionService.getSharedInstance()
                            .convert(
                                    text,
                                    TypeDescriptor.valueOf(String.class),
                                    new TypeDescriptor(target.getType(), null, target.getAnnotations()));
        } catch (ConversionException | NumberFormatException e) {
            if (type.isEnum()) {
                throw unknown(
                        key,
                        text,
                        Stream.of(type.getEnumConstants())
                                .map(value -> value.toString().toLowerCase(Locale.ROOT)));
            }
            String origin = property.getOrigin() == null ? "" : " (the value is from " + property.getOrigin() + ")";
            throw new SettingException(key, text, "not " + form(type) + ".", "Write " + form(type) + origin + ".");
        }
    }

    private static String form(Class<?> type) {
        return Map.<Class<?>, String>of(
                        Integer.class, "a whole number",
                        Long.class, "a whole number",
                        Boolean.class, "true or false",
                        Duration.class, "a duration such as 250ms, 10s or 5m")
                .getOrDefault(type, "a valid " + type.getSimpleName());
    }
}

package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.json.internal.model.IdModule;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.PropertyAccessor;
import org.springframework.util.ClassUtils;
import org.springframework.util.MimeType;
import org.springframework.util.ReflectionUtils;

/**
 * Gives our module to the mappers of Spring's Jackson converters, encoders and decoders, and the net for {@link
 * UnsafeNumbers} to those that write replies. It copies each codec, because HTTP clients share the originals. It goes by
 * reflection, since one jar serves Spring 6 and 7, and it changes a copy through its public methods only.
 */
final class JacksonCodecs {
    private static final List<String> SETTINGS =
            List.of("supportedMediaTypes", "defaultCharset", "jsonPrefix", "streamingMediaTypes", "maxInMemorySize");

    private final WebIds.Setup setup;

    /** What stands for each converter or encoder that is done. Several of Spring's lists can hold the same one. */
    private final IdentityHashMap<Object, Object> done = new IdentityHashMap<>();

    JacksonCodecs(WebIds.Setup setup) {
        this.setup = setup;
    }

    /** Returns what reads requests in the place of this decoder, or null if it can stay. */
    <T> @Nullable T forRequests(T decoder) {
        return with(decoder, this::withModule, false);
    }

    /** Returns what writes replies in the place of this converter or encoder. */
    @SuppressWarnings("unchecked")
    <T> T forReplies(T codec, BooleanSupplier applies, boolean unshared) {
        T changed = done.containsKey(codec)
                ? (T) done.get(codec)
                : with(codec, mapper -> withNet(mapper, applies), unshared);
        if (changed == null) {
            return codec;
        }
        done.put(codec, changed);
        done.put(changed, changed);
        return changed;
    }

    boolean covers(Object codec) {
        return done.containsKey(codec);
    }

    /** Spring Boot gives the module to its own mappers, but not to others, as under {@code @EnableWebMvc}. */
    private Object withModule(Object mapper) {
        Object changed = mapper;
        for (IdModule module : setup.modules()) {
            changed = module.addTo(changed);
        }
        return changed;
    }

    private Object withNet(Object mapper, BooleanSupplier applies) {
        Object changed = withModule(mapper);
        if (setup.rule().mode() != UnsafeNumbers.Mode.IGNORE) {
            for (UnsafeNumbers.Net net : setup.nets()) {
                changed = net.around(changed, setup.rule(), applies);
            }
        }
        return changed;
    }

    /**
     * Returns a codec whose mappers are changed, or null if there is nothing to change or no way to do it. A subclass
     * cannot be copied, so it is changed in place if nothing shares it and it has a setter.
     */
    @SuppressWarnings("unchecked")
    private static <T> @Nullable T with(T codec, UnaryOperator<Object> change, boolean unshared) {
        PropertyAccessor fields = new DirectFieldAccessor(codec);
        boolean two = fields.isReadableProperty("objectMapperRegistrations");
        if (!two && !fields.isReadableProperty("mapperRegistrations")) {
            return null;
        }
        Object given =
                Objects.requireNonNull(new BeanWrapperImpl(codec).getPropertyValue(two ? "objectMapper" : "mapper"));
        Object mapper = change.apply(given);
        boolean stock = codec.getClass().getName().startsWith("org.springframework.http.");
        if (mapper.equals(given) || !(stock || (two && unshared))) {
            return null;
        }
        Object changed = stock ? copy(codec, fields, mapper) : codec;
        if (!stock) {
            new BeanWrapperImpl(codec).setPropertyValue("objectMapper", mapper);
        }
        if (fields.getPropertyValue(two ? "objectMapperRegistrations" : "mapperRegistrations")
                instanceof Map<?, ?> types) {
            types.forEach((type, mappers) -> ReflectionUtils.invokeMethod(
                    ClassUtils.getMethod(
                            codec.getClass(),
                            two ? "registerObjectMappersForType" : "registerMappersForType",
                            Class.class,
                            Consumer.class),
                    changed,
                    type,
                    (Consumer<Map<Object, Object>>) into ->
                            ((Map<?, ?>) mappers).forEach((media, each) -> into.put(media, change.apply(each)))));
        }
        return (T) changed;
    }

    private static Object copy(Object codec, PropertyAccessor fields, Object mapper) {
        Object[] arguments = fields.isReadableProperty("mimeTypes")
                        && fields.getPropertyValue("mimeTypes") instanceof List<?> types
                ? new Object[] {mapper, types.stream().map(MimeType.class::cast).toArray(MimeType[]::new)}
                : new Object[] {mapper};
        Constructor<?> constructor = Arrays.stream(codec.getClass().getConstructors())
                .filter(each ->
                        each.getParameterCount() == arguments.length && each.getParameterTypes()[0].isInstance(mapper))
                .findFirst()
                .orElseThrow();
        BeanWrapper copy = new BeanWrapperImpl(BeanUtils.instantiateClass(constructor, arguments));
        SETTINGS.stream()
                .filter(copy::isWritableProperty)
                .forEach(name -> copy.setPropertyValue(name, fields.getPropertyValue(name)));
        return copy.getWrappedInstance();
    }
}

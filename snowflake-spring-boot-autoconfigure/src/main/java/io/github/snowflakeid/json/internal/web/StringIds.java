package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.json.internal.model.LongTypes;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.http.HttpEntity;
import org.springframework.util.ObjectUtils;
import org.springframework.web.context.request.async.DeferredResult;

/** The IDs that a controller method with {@code @JsonStringId} returns. */
final class StringIds {
    private static final List<Class<?>> WRAPPERS =
            List.of(HttpEntity.class, Optional.class, Callable.class, CompletionStage.class, DeferredResult.class);

    private StringIds() {}

    /** Whether a method returns IDs that we get to see. Spring MVC writes a stream of many values past any advice. */
    static boolean canQuote(ResolvableType returned, boolean inStreams) {
        ResolvableType type = LongTypes.unwrap(returned, WRAPPERS);
        ReactiveAdapter reactive = ReactiveAdapterRegistry.getSharedInstance().getAdapter(type.toClass());
        return reactive == null
                ? LongTypes.isOneOrMany(type)
                : (inStreams || !reactive.isMultiValue()) && canQuote(type.getGeneric(), inStreams);
    }

    /** Many IDs become an array, because Jackson would hold a list to the element type that the method declares. */
    static @Nullable Object quote(@Nullable Object body) {
        Object ids = ObjectUtils.unwrapOptional(body);
        if (ids instanceof Long id) {
            return id.toString();
        }
        boolean many = ids instanceof long[]
                || ids instanceof Long[]
                || (ids instanceof Collection<?> all && all.stream().allMatch(id -> id == null || id instanceof Long));
        return many ? DefaultConversionService.getSharedInstance().convert(ids, String[].class) : body;
    }
}

package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.json.JsonStringId;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.http.HttpEntity;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.server.ServerHttpRequest;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyAdvice;

/** Writes as strings the IDs that a Spring MVC controller method with {@link JsonStringId} returns. */
@ControllerAdvice
public final class StringIdAdvice implements ResponseBodyAdvice<Object> {

    private static final List<Class<?>> WRAPPERS =
            List.of(HttpEntity.class, Optional.class, Callable.class, CompletionStage.class, DeferredResult.class);

    /** A stream of many values is written past any advice. */
    static boolean covers(ResolvableType returned) {
        ResolvableType type = LongTypes.unwrap(returned, WRAPPERS);
        ReactiveAdapter reactive = ReactiveAdapterRegistry.getSharedInstance().getAdapter(type.toClass());
        return reactive == null ? LongTypes.isOneOrMany(type) : !reactive.isMultiValue() && covers(type.getGeneric());
    }

    @Override
    public boolean supports(MethodParameter returnType, Class<? extends HttpMessageConverter<?>> converterType) {
        return returnType.hasMethodAnnotation(JsonStringId.class);
    }

    @Override
    public @Nullable Object beforeBodyWrite(
            @Nullable Object body,
            MethodParameter returnType,
            MediaType contentType,
            Class<? extends HttpMessageConverter<?>> converterType,
            ServerHttpRequest request,
            ServerHttpResponse response) {
        return contentType.getSubtype().endsWith("json") ? strings(body) : body;
    }

    /** Many IDs become an array, because Jackson would hold a list to the element type that the method declares. */
    private static @Nullable Object strings(@Nullable Object body) {
        if (body instanceof Long id) {
            return id.toString();
        }
        if (body instanceof long[] ids) {
            return Arrays.stream(ids).mapToObj(Long::toString).toArray(String[]::new);
        }
        if (body instanceof Long[] ids) {
            return strings(Arrays.asList(ids));
        }
        if (body instanceof Collection<?> ids && ids.stream().allMatch(id -> id == null || id instanceof Long)) {
            return ids.stream().map(StringIdAdvice::strings).toArray(String[]::new);
        }
        if (body instanceof Optional<?> optional && optional.isPresent()) {
            Object converted = strings(optional.get());
            return optional.get().equals(converted) ? body : converted;
        }
        return body;
    }
}

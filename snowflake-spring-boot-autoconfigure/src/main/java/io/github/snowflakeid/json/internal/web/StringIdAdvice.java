package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.json.JsonStringId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.server.ServerHttpRequest;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyAdvice;

/**
 * Writes as strings the IDs that a Spring MVC controller method with {@link JsonStringId} returns. It also checks the
 * replies whose type start-up could not know.
 */
@ControllerAdvice
public final class StringIdAdvice implements ResponseBodyAdvice<Object> {

    @Override
    public boolean supports(MethodParameter returnType, Class<? extends HttpMessageConverter<?>> converterType) {
        return returnType.hasMethodAnnotation(JsonStringId.class) || ControllerCheck.isBlind(converterType);
    }

    @Override
    public @Nullable Object beforeBodyWrite(
            @Nullable Object body,
            MethodParameter returnType,
            MediaType contentType,
            Class<? extends HttpMessageConverter<?>> converterType,
            ServerHttpRequest request,
            ServerHttpResponse response) {
        if (body != null && ControllerCheck.isBlind(converterType)) {
            Collection<?> values = body instanceof Collection<?> many
                    ? many
                    : body instanceof Map<?, ?> map ? map.values() : List.of(body);
            values.stream()
                    .filter(Objects::nonNull)
                    .map(Object::getClass)
                    .distinct()
                    .forEach(type -> ControllerCheck.refuseAnnotated(converterType, type));
        }
        return returnType.hasMethodAnnotation(JsonStringId.class)
                        && contentType.getSubtype().endsWith("json")
                ? StringIds.quote(body)
                : body;
    }
}

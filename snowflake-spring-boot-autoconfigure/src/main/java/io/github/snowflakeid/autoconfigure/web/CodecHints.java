package io.github.snowflakeid.autoconfigure.web;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.util.ClassUtils;

/** The classes of Spring's that are read by reflection when their Jackson codecs are copied. */
final class CodecHints implements RuntimeHintsRegistrar {
    private static final List<String> TYPES = List.of(
            "org.springframework.http.converter.json.MappingJackson2HttpMessageConverter",
            "org.springframework.http.converter.json.JacksonJsonHttpMessageConverter",
            "org.springframework.http.codec.json.Jackson2JsonEncoder",
            "org.springframework.http.codec.json.Jackson2JsonDecoder",
            "org.springframework.http.codec.json.JacksonJsonEncoder",
            "org.springframework.http.codec.json.JacksonJsonDecoder",
            "org.springframework.web.servlet.function.support.RouterFunctionMapping",
            "org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitterReturnValueHandler",
            "org.springframework.web.reactive.function.server.support.RouterFunctionMapping",
            "org.springframework.web.reactive.function.server.support.ServerResponseResultHandler",
            "org.springframework.boot.autoconfigure.web.reactive.error.DefaultErrorWebExceptionHandler",
            "org.springframework.boot.webflux.autoconfigure.error.DefaultErrorWebExceptionHandler");

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        for (String name : TYPES) {
            Class<?> type =
                    ClassUtils.isPresent(name, loader) ? ClassUtils.resolveClassName(name, loader) : Object.class;
            for (; type != Object.class; type = type.getSuperclass()) {
                hints.reflection()
                        .registerType(
                                type,
                                MemberCategory.DECLARED_FIELDS,
                                MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS,
                                MemberCategory.INVOKE_PUBLIC_METHODS);
            }
        }
    }
}

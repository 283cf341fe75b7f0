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
            "org.springframework.http.converter.cbor.MappingJackson2CborHttpMessageConverter",
            "org.springframework.http.converter.cbor.JacksonCborHttpMessageConverter",
            "org.springframework.http.converter.smile.MappingJackson2SmileHttpMessageConverter",
            "org.springframework.http.converter.smile.JacksonSmileHttpMessageConverter",
            "org.springframework.http.converter.xml.MappingJackson2XmlHttpMessageConverter",
            "org.springframework.http.converter.xml.JacksonXmlHttpMessageConverter",
            "org.springframework.http.converter.yaml.MappingJackson2YamlHttpMessageConverter",
            "org.springframework.http.converter.yaml.JacksonYamlHttpMessageConverter",
            "org.springframework.http.codec.cbor.Jackson2CborEncoder",
            "org.springframework.http.codec.cbor.Jackson2CborDecoder",
            "org.springframework.http.codec.cbor.JacksonCborEncoder",
            "org.springframework.http.codec.cbor.JacksonCborDecoder",
            "org.springframework.http.codec.json.Jackson2SmileEncoder",
            "org.springframework.http.codec.json.Jackson2SmileDecoder",
            "org.springframework.http.codec.smile.JacksonSmileEncoder",
            "org.springframework.http.codec.smile.JacksonSmileDecoder",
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

package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.json.JsonStringId;
import io.github.snowflakeid.json.internal.model.IdModule;
import io.github.snowflakeid.json.internal.model.LongTypes;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.context.ApplicationContext;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.http.MediaType;
import org.springframework.http.ReactiveHttpOutputMessage;
import org.springframework.http.codec.DecoderHttpMessageReader;
import org.springframework.http.codec.EncoderHttpMessageWriter;
import org.springframework.http.codec.HttpMessageReader;
import org.springframework.http.codec.HttpMessageWriter;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.result.method.annotation.AbstractMessageWriterResultHandler;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerMapping;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** IDs in the bodies of WebFlux. */
public final class WebFluxBodies extends Bodies {

    public WebFluxBodies(ApplicationContext context) {
        super(context);
    }

    @Override
    void install(ApplicationContext context, Collection<IdModule> modules) {
        List<HandlerMethod> handlers = context.getBeansOfType(RequestMappingHandlerMapping.class).values().stream()
                .flatMap(mapping -> mapping.getHandlerMethods().values().stream())
                .toList();
        for (RequestMappingHandlerAdapter adapter :
                context.getBeansOfType(RequestMappingHandlerAdapter.class).values()) {
            for (HttpMessageReader<?> reader : adapter.getMessageReaders()) {
                if (reader instanceof DecoderHttpMessageReader<?> decoding) {
                    new BodyCodec(decoding.getDecoder(), List.of(), (type, media) -> false).add(modules);
                }
            }
        }
        for (AbstractMessageWriterResultHandler results :
                context.getBeansOfType(AbstractMessageWriterResultHandler.class).values()) {
            List<BodyCodec> codecs = results.getMessageWriters().stream()
                    .map(writer -> new BodyCodec(
                            writer instanceof EncoderHttpMessageWriter<?> encoding ? encoding.getEncoder() : writer,
                            writer.getWritableMediaTypes(),
                            (type, media) -> writer.canWrite(ResolvableType.forClass(type), media)))
                    .toList();
            codecs.forEach(codec -> codec.add(modules));
            check(codecs, handlers);
            if (handlers.stream().anyMatch(handler -> handler.hasMethodAnnotation(JsonStringId.class))) {
                results.getMessageWriters()
                        .replaceAll(writer -> writer instanceof EncoderHttpMessageWriter<?> encoding
                                        && encoding.canWrite(
                                                ResolvableType.forClass(Long.class), MediaType.APPLICATION_JSON)
                                ? new StringIdWriter(encoding)
                                : writer);
            }
        }
    }

    /** Writes as strings the IDs that a controller method with {@link JsonStringId} returns. */
    private static final class StringIdWriter implements HttpMessageWriter<Object> {
        private final HttpMessageWriter<Object> json;

        @SuppressWarnings("unchecked")
        StringIdWriter(HttpMessageWriter<?> json) {
            this.json = (HttpMessageWriter<Object>) json;
        }

        @Override
        public List<MediaType> getWritableMediaTypes() {
            return json.getWritableMediaTypes();
        }

        @Override
        public List<MediaType> getWritableMediaTypes(ResolvableType type) {
            return json.getWritableMediaTypes(type);
        }

        @Override
        public boolean canWrite(ResolvableType type, @Nullable MediaType media) {
            return json.canWrite(type, media);
        }

        @Override
        public Mono<Void> write(
                Publisher<?> values,
                ResolvableType type,
                @Nullable MediaType media,
                ReactiveHttpOutputMessage message,
                Map<String, Object> hints) {
            return json.write(values, type, media, message, hints);
        }

        @Override
        public Mono<Void> write(
                Publisher<?> values,
                ResolvableType declared,
                ResolvableType type,
                @Nullable MediaType media,
                ServerHttpRequest request,
                ServerHttpResponse response,
                Map<String, Object> hints) {
            if (!(declared.getSource() instanceof MethodParameter returned)
                    || !returned.hasMethodAnnotation(JsonStringId.class)
                    || !LongTypes.isOneOrMany(type)) {
                return json.write(values, declared, type, media, request, response, hints);
            }
            Flux<Object> strings = Flux.from(values).mapNotNull(StringIds::of);
            return json.write(
                    values instanceof Mono ? strings.next() : strings,
                    declared,
                    ResolvableType.forClass(Object.class),
                    media,
                    request,
                    response,
                    hints);
        }
    }
}

package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.json.JsonStringId;
import io.github.snowflakeid.json.internal.model.IdModule;
import io.github.snowflakeid.json.internal.model.LongTypes;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.context.ApplicationContext;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.core.codec.Decoder;
import org.springframework.core.codec.Encoder;
import org.springframework.http.HttpEntity;
import org.springframework.http.MediaType;
import org.springframework.http.codec.DecoderHttpMessageReader;
import org.springframework.http.codec.EncoderHttpMessageWriter;
import org.springframework.http.codec.HttpMessageReader;
import org.springframework.http.codec.HttpMessageWriter;
import org.springframework.http.codec.ServerSentEventHttpMessageWriter;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.function.server.support.RouterFunctionMapping;
import org.springframework.web.reactive.function.server.support.ServerResponseResultHandler;
import org.springframework.web.reactive.result.method.annotation.AbstractMessageWriterResultHandler;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerMapping;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** IDs in the bodies of WebFlux. */
public final class WebFluxBodies extends Bodies {
    private static final List<Class<?>> WRAPPERS = List.of(HttpEntity.class, CompletionStage.class, Publisher.class);

    public WebFluxBodies(
            ApplicationContext context, UnsafeNumbers rule, List<IdModule> modules, List<UnsafeNumbers.Net> nets) {
        super(context, rule, modules, nets);
    }

    @Override
    void install(ApplicationContext context) {
        List<HandlerMethod> handlers = context.getBeansOfType(RequestMappingHandlerMapping.class).values().stream()
                .flatMap(mapping -> mapping.getHandlerMethods().values().stream())
                .toList();
        for (RequestMappingHandlerAdapter adapter :
                context.getBeansOfType(RequestMappingHandlerAdapter.class).values()) {
            adapter.getMessageReaders().replaceAll(this::reader);
        }
        replace(context, RouterFunctionMapping.class, "messageReaders", this::reader);
        replace(context, ServerResponseResultHandler.class, "messageWriters", this::writer);
        replace(context, WebExceptionHandler.class, "messageWriters", this::writer);
        for (AbstractMessageWriterResultHandler results :
                context.getBeansOfType(AbstractMessageWriterResultHandler.class).values()) {
            results.getMessageWriters().replaceAll(this::writer);
            List<BodyCodec> codecs = results.getMessageWriters().stream()
                    .map(writer -> new BodyCodec(
                            writer instanceof EncoderHttpMessageWriter<?> encoding ? encoding.getEncoder() : writer,
                            writer.getWritableMediaTypes(),
                            (type, media) -> writer.canWrite(ResolvableType.forClass(type), media)))
                    .toList();
            check(codecs, handlers, type -> LongTypes.isOneOrMany(LongTypes.unwrap(type, WRAPPERS)));
        }
    }

    private HttpMessageReader<?> reader(HttpMessageReader<?> given) {
        Decoder<?> decoder = given instanceof DecoderHttpMessageReader<?> decoding
                ? JacksonCodecs.with(decoding.getDecoder(), this::withModule, false)
                : null;
        return decoder == null ? given : new DecoderHttpMessageReader<>(decoder);
    }

    @SuppressWarnings("unchecked")
    private HttpMessageWriter<?> writer(HttpMessageWriter<?> given) {
        if (given instanceof ServerSentEventHttpMessageWriter events
                && events.getEncoder() != null
                && given.getClass() == ServerSentEventHttpMessageWriter.class) {
            return new ServerSentEventHttpMessageWriter(forReplies(events.getEncoder(), () -> true, false));
        }
        if (given.getClass() == EncoderHttpMessageWriter.class
                && given.canWrite(ResolvableType.forClass(Long.class), null)) {
            EncoderHttpMessageWriter<Object> plain = (EncoderHttpMessageWriter<Object>) given;
            return new ReplyWriter(forReplies(plain.getEncoder(), () -> true, false), plain);
        }
        return given;
    }

    /** Leaves Actuator's replies alone, and writes as strings the IDs that a method with {@link JsonStringId} returns. */
    private static final class ReplyWriter extends EncoderHttpMessageWriter<Object> {
        private final HttpMessageWriter<Object> plain;

        ReplyWriter(Encoder<Object> encoder, HttpMessageWriter<Object> plain) {
            super(encoder);
            this.plain = plain;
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
            if (declared.getSource() instanceof MethodParameter returned) {
                if (isActuator(returned.getContainingClass())) {
                    return plain.write(values, declared, type, media, request, response, hints);
                }
                if (returned.hasMethodAnnotation(JsonStringId.class)
                        && LongTypes.isOneOrMany(type)
                        && canWrite(type, MediaType.APPLICATION_JSON)) {
                    Flux<Object> strings = Flux.from(values).mapNotNull(StringIds::of);
                    ResolvableType any = ResolvableType.forClass(Object.class);
                    return super.write(
                            values instanceof Mono ? strings.next() : strings,
                            declared,
                            any,
                            media,
                            request,
                            response,
                            hints);
                }
            }
            return super.write(values, declared, type, media, request, response, hints);
        }
    }
}

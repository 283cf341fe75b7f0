package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.json.JsonStringId;
import io.github.snowflakeid.json.internal.model.LongTypes;
import io.github.snowflakeid.json.internal.web.ControllerCheck.Codec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.context.ApplicationContext;
import org.springframework.core.MethodParameter;
import org.springframework.core.Ordered;
import org.springframework.core.ResolvableType;
import org.springframework.core.codec.Decoder;
import org.springframework.core.codec.Encoder;
import org.springframework.http.MediaType;
import org.springframework.http.codec.DecoderHttpMessageReader;
import org.springframework.http.codec.EncoderHttpMessageWriter;
import org.springframework.http.codec.HttpMessageReader;
import org.springframework.http.codec.HttpMessageWriter;
import org.springframework.http.codec.ServerSentEventHttpMessageWriter;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.function.server.HandlerFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.support.HandlerFunctionAdapter;
import org.springframework.web.reactive.function.server.support.RouterFunctionMapping;
import org.springframework.web.reactive.function.server.support.ServerResponseResultHandler;
import org.springframework.web.reactive.result.method.annotation.AbstractMessageWriterResultHandler;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerMapping;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** IDs in the requests and replies of WebFlux. As a handler adapter it comes before Spring's own for functional endpoints. */
public final class WebFluxIds extends WebIds implements HandlerAdapter, Ordered {
    private volatile boolean wrapsRequests;

    public WebFluxIds(ApplicationContext context, Setup setup) {
        super(context, setup);
    }

    @Override
    void install(ApplicationContext context) {
        List<HandlerMethod> handlers = beans(context, RequestMappingHandlerMapping.class).stream()
                .flatMap(mapping -> mapping.getHandlerMethods().values().stream())
                .toList();
        ControllerCheck check = new ControllerCheck(setup, handlers);
        check.checkMethods(true);

        if (beans(context, RouterFunctionMapping.class).stream().anyMatch(each -> each.getRouterFunction() != null)) {
            wrapsRequests = setup.idsInUse().getAsBoolean();
        }
        for (RequestMappingHandlerAdapter adapter : beans(context, RequestMappingHandlerAdapter.class)) {
            adapter.setWebBindingInitializer(
                    binders.initializerOver(context, adapter.getWebBindingInitializer(), handlers));
            adapter.getMessageReaders().replaceAll(this::reader);
        }
        replace(context, RouterFunctionMapping.class, "messageReaders", this::reader);
        replace(context, ServerResponseResultHandler.class, "messageWriters", this::writer);
        replace(context, WebExceptionHandler.class, "messageWriters", this::writer);
        for (AbstractMessageWriterResultHandler results : beans(context, AbstractMessageWriterResultHandler.class)) {
            results.getMessageWriters().replaceAll(this::writer);
            List<Codec> writers = results.getMessageWriters().stream()
                    .map(writer -> new Codec(
                            writer instanceof EncoderHttpMessageWriter<?> encoding ? encoding.getEncoder() : writer,
                            writer.getWritableMediaTypes(),
                            (type, media) -> writer.canWrite(ResolvableType.forClass(type), media)))
                    .toList();
            check.checkBodies(writers, codecs::covers);
        }
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public boolean supports(Object handler) {
        return wrapsRequests && handler instanceof HandlerFunction;
    }

    @Override
    public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handler) {
        ServerRequest request = exchange.getRequiredAttribute(RouterFunctions.REQUEST_ATTRIBUTE);
        exchange.getAttributes().put(RouterFunctions.REQUEST_ATTRIBUTE, binders.binding(ServerRequest.class, request));
        return new HandlerFunctionAdapter().handle(exchange, handler);
    }

    private HttpMessageReader<?> reader(HttpMessageReader<?> given) {
        Decoder<?> decoder = given instanceof DecoderHttpMessageReader<?> decoding
                ? codecs.forRequests(decoding.getDecoder())
                : null;
        return decoder == null ? given : new DecoderHttpMessageReader<>(decoder);
    }

    @SuppressWarnings("unchecked")
    private HttpMessageWriter<?> writer(HttpMessageWriter<?> given) {
        if (given instanceof ServerSentEventHttpMessageWriter events
                && events.getEncoder() != null
                && given.getClass() == ServerSentEventHttpMessageWriter.class) {
            return new ServerSentEventHttpMessageWriter(codecs.forReplies(events.getEncoder(), () -> true, false));
        }
        if (given.getClass() == EncoderHttpMessageWriter.class
                && given.canWrite(ResolvableType.forClass(Long.class), null)) {
            EncoderHttpMessageWriter<Object> plain = (EncoderHttpMessageWriter<Object>) given;
            return new ReplyWriter(codecs.forReplies(plain.getEncoder(), () -> true, false), plain);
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
                    Flux<Object> strings = Flux.from(values).mapNotNull(StringIds::quote);
                    Publisher<Object> body = values instanceof Mono ? strings.next() : strings;
                    ResolvableType any = ResolvableType.forClass(Object.class);
                    return super.write(body, declared, any, media, request, response, hints);
                }
            }
            return super.write(values, declared, type, media, request, response, hints);
        }
    }
}

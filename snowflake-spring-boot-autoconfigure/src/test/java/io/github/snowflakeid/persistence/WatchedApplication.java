package io.github.snowflakeid.persistence;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.MapStore;
import io.github.snowflakeid.testing.MongoServer;
import io.github.snowflakeid.testing.Severable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.context.ApplicationContext;
import org.springframework.data.annotation.Id;
import org.springframework.data.mongodb.core.ReactiveMongoTemplate;
import org.springframework.data.mongodb.core.query.Query;
import org.springframework.data.r2dbc.core.R2dbcEntityTemplate;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.blockhound.BlockHound;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.DisposableServer;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;

/** A WebFlux application under BlockHound. It calls itself with its store up and down, and prints what happened. */
final class WatchedApplication {

    private static final AtomicBoolean BLOCKED = new AtomicBoolean();

    record Note(@Id @SnowflakeId Long id) {}

    private WatchedApplication() {}

    public static void main(String[] arguments) {
        BlockHound.builder()
                .loadIntegrations()
                .blockingMethodCallback(method -> {
                    // The drivers block a little on their own account, for example to seed a random generator.
                    if (StackWalker.getInstance().walk(frames -> frames.anyMatch(WatchedApplication::isTheLibrarys))) {
                        BLOCKED.set(true);
                        new Error(method.toString()).printStackTrace();
                    }
                })
                .install();
        Severable link = new Severable();
        Contexts.runner(Path.of(arguments[0]))
                .withConfiguration(Contexts.boots(
                        "R2dbcAutoConfiguration",
                        "R2dbcDataAutoConfiguration",
                        "DataR2dbcAutoConfiguration",
                        "MongoReactiveAutoConfiguration",
                        "MongoReactiveDataAutoConfiguration",
                        "DataMongoReactiveAutoConfiguration"))
                .withBean(MarkStore.class, () -> link.to(new MapStore()))
                .withPropertyValues("snowflake.reserve-ahead=2s", "spring.r2dbc.url=" + arguments[1])
                .withPropertyValues(MongoServer.springProperties(arguments[2]))
                .run(context -> {
                    DisposableServer server = HttpServer.create()
                            .host("127.0.0.1")
                            .port(0)
                            .handle(new ReactorHttpHandlerAdapter(RouterFunctions.toHttpHandler(routes(context))))
                            .bindNow();
                    call(server, "up", "/handler", "/r2dbc", "/mongo");
                    link.cut();
                    IdGenerator ids = context.getBean(IdGenerator.class);
                    await().atMost(Duration.ofSeconds(60))
                            .untilAsserted(() ->
                                    assertThatThrownBy(ids::nextId).isInstanceOf(WorkerUnavailableException.class));
                    call(server, "down", "/handler", "/r2dbc", "/mongo", "/careless");
                    link.mend();
                    server.disposeNow();
                });
    }

    private static boolean isTheLibrarys(StackWalker.StackFrame frame) {
        return frame.getClassName().matches("io\\.github\\.snowflakeid\\.(.*\\.)?internal\\..*");
    }

    /** Each insert follows a query, so that it starts on the driver's own thread. */
    private static RouterFunction<ServerResponse> routes(ApplicationContext context) {
        IdGenerator ids = context.getBean(IdGenerator.class);
        R2dbcEntityTemplate r2dbc = context.getBean(R2dbcEntityTemplate.class);
        ReactiveMongoTemplate mongo = context.getBean(ReactiveMongoTemplate.class);
        return RouterFunctions.route()
                .GET(
                        "/handler",
                        request -> reply(Mono.fromCallable(ids::nextId).subscribeOn(Schedulers.boundedElastic())))
                .GET("/careless", request -> reply(Mono.fromCallable(ids::nextId)))
                .GET(
                        "/r2dbc",
                        request -> reply(r2dbc.select(Note.class)
                                .count()
                                .flatMap(count -> r2dbc.insert(new Note(null)))
                                .map(Note::id)))
                .GET(
                        "/mongo",
                        request -> reply(mongo.count(new Query(), Note.class)
                                .flatMap(count -> mongo.insert(new Note(null)))
                                .map(Note::id)))
                .build();
    }

    private static Mono<ServerResponse> reply(Mono<Long> id) {
        return id.map(value -> "an ID")
                .onErrorResume(failure -> Mono.just(failure.getClass().getSimpleName()))
                .flatMap(ServerResponse.ok()::bodyValue);
    }

    private static void call(DisposableServer server, String store, String... paths) {
        for (String path : paths) {
            String reply = HttpClient.create()
                    .get()
                    .uri("http://127.0.0.1:" + server.port() + path)
                    .responseContent()
                    .aggregate()
                    .asString()
                    .block(Duration.ofSeconds(60));
            System.out.printf(
                    "store %s %s: %s, %s%n", store, path, reply, BLOCKED.getAndSet(false) ? "blocked" : "not blocked");
        }
    }
}

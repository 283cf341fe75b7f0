package com.example;

import io.github.snowflakeid.IdGenerator;
import io.netty.handler.codec.LineBasedFrameDecoder;
import java.time.Duration;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.core.ReactiveStringRedisTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.tcp.TcpServer;

/** WebClient calls a WebFlux controller, which asks through Lettuce. */
@SpringBootApplication
@RestController
class ReactiveApplication {

    private final ReactiveStringRedisTemplate redis;

    ReactiveApplication(ReactiveStringRedisTemplate redis) {
        this.redis = redis;
    }

    @GetMapping("/ping")
    Mono<String> ping() {
        return redis.opsForValue().get("ping");
    }

    public static void main(String[] args) {
        DisposableServer server = answerEveryCommand();
        try (ConfigurableApplicationContext context = SpringApplication.run(
                ReactiveApplication.class,
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--spring.data.redis.host=127.0.0.1",
                "--spring.data.redis.port=" + server.port())) {
            String url = "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + "/ping";
            System.out.println("answered "
                    + WebClient.create(url)
                            .get()
                            .retrieve()
                            .bodyToMono(String.class)
                            .block(Duration.ofSeconds(60)));
            System.out.println("issued " + context.getBean(IdGenerator.class).nextId());
        } finally {
            server.disposeNow();
        }
    }

    /** As much of Redis as Lettuce needs to connect and read. Each command starts with a line such as "*2". */
    private static DisposableServer answerEveryCommand() {
        return TcpServer.create()
                .host("127.0.0.1")
                .port(0)
                .doOnConnection(connection -> connection.addHandlerLast(new LineBasedFrameDecoder(1024)))
                .handle((in, out) -> out.sendString(in.receive()
                        .asString()
                        .buffer(3, 1)
                        .filter(lines -> lines.size() == 3 && lines.get(0).startsWith("*"))
                        .map(lines -> lines.get(2).equals("HELLO") ? "-ERR unknown command\r\n" : "+pong\r\n")))
                .bindNow();
    }
}

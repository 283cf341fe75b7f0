package io.github.snowflakeid.testing;

import java.time.Duration;
import org.assertj.core.api.ThrowingConsumer;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ApplicationContext;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.util.ClassUtils;
import org.springframework.web.server.adapter.WebHttpHandlerBuilder;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** The parts of a web application, on either line of Boot. */
public final class WebApplications {

    private static final Duration LIMIT = Duration.ofSeconds(60);

    private WebApplications() {}

    /** Every auto-configuration that the starter brings. */
    public static AutoConfigurations starter() {
        return AutoConfigurations.of(ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> name.startsWith("io.github.snowflakeid."))
                .map(name -> ClassUtils.resolveClassName(name, null))
                .toArray(Class<?>[]::new));
    }

    public static AutoConfigurations webMvc() {
        return Contexts.boots(
                "JacksonAutoConfiguration",
                "HttpMessageConvertersAutoConfiguration",
                "DispatcherServletAutoConfiguration",
                "WebMvcAutoConfiguration");
    }

    public static AutoConfigurations webFlux() {
        return Contexts.boots("JacksonAutoConfiguration", "CodecsAutoConfiguration", "WebFluxAutoConfiguration");
    }

    /** Serves a WebFlux application on loopback while the client, which is given its address, runs. */
    public static void serve(ApplicationContext context, ThrowingConsumer<String> client) {
        DisposableServer server = HttpServer.create()
                .host("127.0.0.1")
                .port(0)
                .handle(new ReactorHttpHandlerAdapter(
                        WebHttpHandlerBuilder.applicationContext(context).build()))
                .bindNow(LIMIT);
        try {
            client.accept("http://127.0.0.1:" + server.port());
        } finally {
            server.disposeNow(LIMIT);
        }
    }
}

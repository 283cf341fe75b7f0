package com.example;

import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.github.snowflakeid.IdGenerator;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;

@SpringBootApplication
class Fabric8Application {

    public static void main(String[] args) throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            byte[] body = "pong".getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        // An empty configuration never looks for a real cluster.
        Config config = Config.empty();
        config.setMasterUrl("http://127.0.0.1:" + server.getAddress().getPort());
        try (ConfigurableApplicationContext context = SpringApplication.run(Fabric8Application.class, args);
                KubernetesClient client =
                        new KubernetesClientBuilder().withConfig(config).build()) {
            System.out.println("answered " + client.raw("/ping"));
            System.out.println("issued " + context.getBean(IdGenerator.class).nextId());
        } finally {
            server.stop(0);
        }
    }
}

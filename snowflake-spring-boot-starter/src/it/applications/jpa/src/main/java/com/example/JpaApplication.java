package com.example;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.counter.IdCounter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Saves an entity, prints what its own Actuator says, and exits. */
@SpringBootApplication
class JpaApplication {

    public static void main(String[] args) throws Exception {
        try (ConfigurableApplicationContext context = SpringApplication.run(JpaApplication.class, args)) {
            Note note = context.getBean(Notes.class).save(new Note());
            long id = note.id;
            System.out.println("saved " + note.invoice);
            String actuator =
                    "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + "/actuator/";
            for (String path : List.of(
                    "health/snowflake",
                    "metrics/snowflake.ids.issued?tag=generator:default",
                    "snowflake",
                    "snowflake/" + id,
                    "snowflake/short/" + note.reference,
                    "metrics/snowflake.ids.issued?tag=generator:short",
                    "metrics/snowflake.counter.issued?tag=counter:invoice",
                    "snowflake/x")) {
                HttpRequest request = HttpRequest.newBuilder(URI.create(actuator + path))
                        .timeout(Duration.ofSeconds(30))
                        .build();
                HttpResponse<String> response =
                        HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
                System.out.println(path + " " + response.statusCode() + " " + response.body());
            }
        }
    }

    @Bean
    CommandLineRunner invoices(@Qualifier("invoice") IdCounter invoices) {
        return args -> System.out.println("first " + invoices.nextText());
    }

    @Bean
    CommandLineRunner layouts(
            IdLayout unnamed,
            @Qualifier("short") IdLayout named,
            IdGenerator ids,
            @Qualifier("short") IdGenerator shortIds) {
        return args -> System.out.println("worker bits " + unnamed.workerBits() + " and " + named.workerBits()
                + ", generators apart: " + !ids.equals(shortIds));
    }
}

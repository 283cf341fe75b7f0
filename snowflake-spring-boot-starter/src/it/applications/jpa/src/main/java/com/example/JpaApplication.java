package com.example;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Saves an entity, prints what its own Actuator says, and exits. */
@SpringBootApplication
class JpaApplication {

    public static void main(String[] args) throws Exception {
        try (ConfigurableApplicationContext context = SpringApplication.run(JpaApplication.class, args)) {
            long id = context.getBean(Notes.class).save(new Note()).id;
            String actuator =
                    "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + "/actuator/";
            for (String path : List.of(
                    "health/snowflake",
                    "metrics/snowflake.ids.issued",
                    "snowflake",
                    "snowflake/" + id,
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
}

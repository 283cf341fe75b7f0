package com.example;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts applications on loopback. */
@EnableAutoConfiguration
class Applications {
    static final String WITHOUT_DATA_REST = "--spring.autoconfigure.exclude="
            + String.join(
                    ",",
                    "org.springframework.boot.autoconfigure.data.rest.RepositoryRestMvcAutoConfiguration",
                    "org.springframework.boot.autoconfigure.hateoas.HypermediaAutoConfiguration",
                    "org.springframework.boot.data.rest.autoconfigure.DataRestAutoConfiguration");

    static ConfigurableApplicationContext start(WebApplicationType type, String arguments, Class<?>... sources)
            throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        return new SpringApplicationBuilder(sources)
                .sources(Applications.class)
                .web(type)
                .run((arguments + " --server.port=" + port).split(" "));
    }
}

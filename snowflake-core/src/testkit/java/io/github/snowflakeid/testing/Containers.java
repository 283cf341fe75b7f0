package io.github.snowflakeid.testing;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import java.util.Map;
import org.testcontainers.containers.GenericContainer;

/** The stand-in for a missing server binary. CI has no Docker engine, and does not run this. */
final class Containers {

    private Containers() {}

    static GenericContainer<?> start(String image, int port, int hostPort, Map<String, String> environment) {
        GenericContainer<?> container = new GenericContainer<>(image);
        container
                .withEnv(environment)
                .withExposedPorts(port)
                .withCreateContainerCmdModifier(command -> command.getHostConfig()
                        .withPortBindings(new PortBinding(
                                Ports.Binding.bindIpAndPort("127.0.0.1", hostPort), new ExposedPort(port))));
        container.start();
        return container;
    }
}

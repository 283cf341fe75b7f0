package io.github.snowflakeid.stored;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.snowflakeid.testing.KubernetesServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** A line is a Lease, without the fields that the API server adds. */
@Tag("full")
class KubernetesFixturesTest extends StoreFixtures {

    private final KubernetesServer server = KubernetesServer.shared();

    KubernetesFixturesTest() {
        super("kubernetes.jsonl", KubernetesServer.Opener.class);
    }

    @Override
    String address() {
        return server.address(server.port());
    }

    @Override
    void wipe() {
        server.wipe();
    }

    @Override
    List<String> dump() throws IOException {
        List<String> lines = new ArrayList<>();
        String list = server.send("GET", KubernetesServer.LEASES, "").body();
        for (JsonNode lease : new ObjectMapper().readTree(list).get("items")) {
            ((ObjectNode) lease.get("metadata"))
                    .remove(List.of("uid", "resourceVersion", "creationTimestamp", "managedFields"));
            lines.add(lease.toString());
        }
        return lines;
    }

    @Override
    void load(List<String> lines) {
        lines.forEach(lease -> server.ask("POST", KubernetesServer.LEASES, lease));
    }
}

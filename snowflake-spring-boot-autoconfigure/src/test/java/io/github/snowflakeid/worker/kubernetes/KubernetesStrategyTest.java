package io.github.snowflakeid.worker.kubernetes;

import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static io.github.snowflakeid.testing.Contexts.nextParts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.KubernetesServer;
import io.github.snowflakeid.worker.kubernetes.internal.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.NestedExceptionUtils;

@ExtendWith(OutputCaptureExtension.class)
@Tag("full")
class KubernetesStrategyTest {

    private final KubernetesServer server = KubernetesServer.shared();
    private final String namespace = UUID.randomUUID().toString();

    @TempDir
    Path directory;

    @Test
    void inAPodTheStrategyIsTheOnlySettingAndShutdownFreesTheWorker() {
        inAPod().withPropertyValues("snowflake.max-worker-id=1")
                .run(first -> inAPod().withPropertyValues("snowflake.max-worker-id=1")
                        .run(second -> assertThat(nextParts(second).workerId())
                                .isEqualTo(1 - nextParts(first).workerId())));

        try (MarkStore store = server.store()) {
            assertThat(store.read(namespace, "marks/0")).endsWith("released");
            assertThat(store.read(namespace, "marks/1")).endsWith("released");
        }
    }

    @Test
    void outsideAPodTheFourKeysAreNamedAndAreEnough() {
        ApplicationContextRunner outside = runner(new Pod(Map.of(), directory));

        outside.run(context -> assertFailure(context)
                .contains(
                        "kubernetes.api-server",
                        "kubernetes.namespace",
                        "kubernetes.token-file",
                        "kubernetes.ca-file"));
        outside.withPropertyValues(server.springProperties())
                .run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void aMissingPermissionPrintsARoleThatWorks() throws IOException {
        server.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: newcomer}}");
        Path token = Files.writeString(directory.resolve("token"), server.mintToken("newcomer"));
        ApplicationContextRunner runner = inAPod().withPropertyValues("snowflake.kubernetes.token-file=" + token);

        runner.run(context -> {
            assertFailure(context).contains("403", "kind: RoleBinding");
            String fix = ((SettingException) NestedExceptionUtils.getRootCause(context.getStartupFailure())).fix();
            assertThat(KubernetesServer.manifest("rbac.yaml"))
                    .contains(fix.substring(fix.indexOf("rules:"), fix.indexOf("---")));
            server.apply(fix.substring(fix.indexOf("apiVersion")));
        });

        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> runner.run(context -> assertThat(context).hasNotFailed()));
    }

    @Test
    void aWrongTokenStopsStartUpAndIsNeverShown(CapturedOutput output) throws IOException {
        Path token = Files.writeString(directory.resolve("token"), "very-secret");

        inAPod().withPropertyValues("snowflake.kubernetes.token-file=" + token).run(context -> {
            assertThat(context).getFailure().hasRootCauseInstanceOf(SettingException.class);
            assertFailure(context).contains("token-file", "401").doesNotContain("very-secret");
        });
        assertThat(output).doesNotContain("very-secret");
    }

    @Test
    void theSamplesDeploymentIsAcceptedAndUsesTheAccountOfTheRole() {
        server.apply(KubernetesServer.manifest("deployment.yaml"));

        assertThat(server.ask("GET", "/apis/apps/v1/namespaces/shop/deployments/orders", ""))
                .extracting("spec.template.spec.serviceAccountName")
                .isEqualTo("orders");
    }

    private ApplicationContextRunner inAPod() {
        return runner(new Pod(
                Map.of("KUBERNETES_SERVICE_HOST", "127.0.0.1", "KUBERNETES_SERVICE_PORT", "" + server.port()),
                server.serviceAccountFolder()));
    }

    private ApplicationContextRunner runner(Pod pod) {
        return Contexts.runner(directory)
                .withBean(Pod.class, () -> pod)
                .withPropertyValues("snowflake.strategy=kubernetes", "snowflake.namespace=" + namespace);
    }
}

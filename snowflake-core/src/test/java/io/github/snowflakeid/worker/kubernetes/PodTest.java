package io.github.snowflakeid.worker.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.snowflakeid.worker.kubernetes.internal.ClusterAccess;
import io.github.snowflakeid.worker.kubernetes.internal.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings and their defaults. Nothing here sends a request. */
class PodTest {

    @TempDir
    Path folder;

    @BeforeEach
    void mountTheAccount() throws IOException {
        Files.writeString(folder.resolve("namespace"), "shop\n");
        Files.writeString(folder.resolve("token"), "t");
        Files.writeString(folder.resolve("ca.crt"), "");
    }

    @ParameterizedTest
    @CsvSource({"127.0.0.1, https://127.0.0.1:1", "::1, https://[::1]:1"})
    void defaultsComeFromThePod(String host, String url) {
        assertThat(pod(host).complete(null, null, null, null))
                .isEqualTo(new ClusterAccess(url, "shop", folder.resolve("token"), folder.resolve("ca.crt")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"namespace", "token", "ca.crt"})
    void aMissingFileIsNamed(String file) throws IOException {
        Files.delete(folder.resolve(file));

        assertThatIllegalArgumentException()
                .isThrownBy(new KubernetesStoreBuilder(pod("127.0.0.1"))::build)
                .withMessageContainingAll(folder.resolve(file).toString(), "automountServiceAccountToken");
    }

    @Test
    void aFileWithNoAuthorityIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(new KubernetesStoreBuilder(pod("127.0.0.1"))::build)
                .withMessageContainingAll("snowflake.kubernetes.ca-file", "no certificate");
    }

    @ParameterizedTest
    @CsvSource({
        "http://api.invalid, unencrypted",
        "http://127.0.0.1.invalid, unencrypted",
        "http://localhost.invalid:1, unencrypted",
        "https://user:secret@api.invalid, not a URL",
        "https://api.invalid?secret, not a URL",
        "https://api.invalid:99999, not a URL",
        "api.invalid:443, not a URL"
    })
    void anUnsafeAddressIsRefused(String url, String problem) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new ClusterAccess(url, "shop", folder, folder))
                .withMessageContainingAll("snowflake.kubernetes.api-server", problem)
                .withMessageNotContaining("secret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://localhost:1", "http://127.0.0.1:1", "http://[::1]:1"})
    void loopbackNeedsNoTls(String url) {
        assertThat(new ClusterAccess(url + "/", "shop", folder, folder).apiServer())
                .isEqualTo(url);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Shop", "../other", "${NAMESPACE}"})
    void aNamespaceMustBeOneName(String namespace) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new ClusterAccess("https://127.0.0.1:1", namespace, folder, folder))
                .withMessageContaining("snowflake.kubernetes.namespace");
    }

    private Pod pod(String host) {
        return new Pod(Map.of("KUBERNETES_SERVICE_HOST", host, "KUBERNETES_SERVICE_PORT", "1"), folder);
    }
}

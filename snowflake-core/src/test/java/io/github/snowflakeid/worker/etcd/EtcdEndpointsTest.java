package io.github.snowflakeid.worker.etcd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.snowflakeid.testing.Texts;
import java.net.URI;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EtcdEndpointsTest {

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "etcd                          | http://etcd:2379",
                "HTTP://Etcd:12379/            | http://etcd:12379",
                "' a:1 , b ,'                  | http://a:1,http://b:2379",
                "https://a,b                   | https://a:2379,https://b:2379",
                "my_etcd_1                     | http://my_etcd_1:2379",
                "[::1],http://[fe80::1:2]:1/   | http://[::1]:2379,http://[fe80::1:2]:1"
            })
    void typedFormsAreNormalised(String typed, String clean) {
        assertThat(EtcdEndpoints.parse(List.of(typed), false)).hasToString(clean);
    }

    @Test
    void endpointsRoundTripAndDamagedOnesAreReadOrRefusedClearly() {
        Random random = new Random(20261225);
        List<String> hosts = List.of("etcd-0.etcd.svc", "my_etcd", "10.0.0.1", "[2001:db8::1]");
        for (int i = 0; i < 10_000; i++) {
            String clean = (random.nextBoolean() ? "http://" : "https://") + hosts.get(random.nextInt(4)) + ":"
                    + random.nextInt(1, 65536);
            String damaged = Texts.mutate(random, clean);
            assertThat(parse(clean)).hasToString(clean);

            Throwable refusal = catchThrowable(() -> parse(damaged));
            if (refusal != null) {
                Texts.assertClearRefusal(refusal);
            } else {
                assertThat(parse(parse(damaged).toString())).isEqualTo(parse(damaged));
                assertThat(URI.create(parse(damaged).target()).getPath())
                        .isEqualTo("/" + String.join(",", parse(damaged).addresses()));
            }
        }
        Texts.huge("http://").forEach(text -> Texts.assertClearRefusal(catchThrowable(() -> parse(text))));
    }

    private static EtcdEndpoints parse(String typed) {
        return EtcdEndpoints.parse(List.of(typed), false);
    }

    @Test
    void withABundleNoSchemeMeansTlsAndPlaintextIsRefused() {
        assertThat(EtcdEndpoints.parse(List.of("a"), true).tls()).isTrue();
        assertThatIllegalArgumentException().isThrownBy(() -> EtcdEndpoints.parse(List.of("http://a"), true));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "a:0",
                "a:65536",
                "a b",
                "tcp://a",
                "a/path",
                "::1",
                "http://a,https://b",
                "http://u:secret@a"
            })
    void anythingElseIsRefusedWithoutShowingSecrets(String typed) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EtcdEndpoints.parse(List.of(typed), false))
                .withMessageContaining("snowflake.etcd.endpoints")
                .withMessageNotContaining("secret");
    }
}

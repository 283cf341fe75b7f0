package io.github.snowflakeid;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.internal.Hostname;
import io.github.snowflakeid.testing.Machine;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostnameHashTest {

    @ParameterizedTest
    @CsvSource({
        "' WEB-01.Example.com ', web-#.example.com, 1",
        "alpha, alpha, 0",
        "db.rack7, db.rack7, 0",
        "12, #, 12",
        "n99999999999999999999999, n#, 99999999999999999999999"
    })
    void followsTheFormulaInExactArithmetic(String name, String hashed, BigInteger number) throws Exception {
        byte[] digest = MessageDigest.getInstance("SHA-256").digest(hashed.getBytes(StandardCharsets.UTF_8));
        BigInteger sum = new BigInteger(1, Arrays.copyOf(digest, 8)).add(number);

        assertThat(new HostnameHash(name).workerId(10, 1006))
                .isEqualTo(10 + sum.mod(BigInteger.valueOf(997)).intValue());
    }

    @Test
    void podsOfOneStatefulSetNeverCollide() {
        assertThat(IntStream.range(0, 1024).map(i -> new HostnameHash("orders-" + i + ".svc").workerId(0, 1023)))
                .doesNotHaveDuplicates();
    }

    @Test
    void thisHostsNameIsWhatTheSystemCallsIt() {
        assertThat(Hostname.ofThisHost())
                .isEqualTo(Machine.run(List.of("uname", "-n")).strip());
    }
}

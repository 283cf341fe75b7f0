package io.github.snowflakeid.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostnameTest {

    @ParameterizedTest
    @CsvSource({
        "ORDERS-SERVICE-, orders-service-01, orders-service-01",
        "ORDERS-SERVICE-, orders-service-02, orders-service-02",
        "ORDERS-SERVICE1, ORDERS-SERVICE1.example.com, ORDERS-SERVICE1",
        "ORDERS-SERVICE1, another-name-altogether, ORDERS-SERVICE1",
        "ORDERS-SERVICE1, '', ORDERS-SERVICE1"
    })
    void onlyANameThatWindowsCutIsReplaced(String computerName, String printed, String expected) {
        assertThat(Hostname.uncut(computerName, () -> printed + "\r\n")).isEqualTo(expected);
    }

    @Test
    void aShortNameRunsNoCommand() {
        assertThat(Hostname.uncut("WEB-01", () -> fail("The command ran."))).isEqualTo("WEB-01");
    }
}

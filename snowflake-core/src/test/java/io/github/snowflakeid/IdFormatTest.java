package io.github.snowflakeid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class IdFormatTest {

    @ParameterizedTest
    @CsvSource({"DECIMAL, 393826547217232108", "BASE32, 0AXS751X00W7C", "BASE62, 0T5jFDIkmmy"})
    void publishedTextFormsMatch(IdFormat format, String text) {
        assertThat(format.format(393826547217232108L)).isEqualTo(text);
        assertThat(format.parse(text)).isEqualTo(393826547217232108L);
    }

    @Test
    void base32ForgivesCaseAndLookAlikes() {
        assertThat(IdFormat.BASE32.parse("0AXS-751X-00W7C")).isEqualTo(393826547217232108L);
        assertThat(IdFormat.BASE32.parse("oaxs75lxOow7c")).isEqualTo(393826547217232108L);
    }

    @ParameterizedTest
    @CsvSource({
        "DECIMAL, 9223372036854775808",
        "BASE32, 8000000000000",
        "BASE32, G000000000001",
        "BASE62, AzL8n0Y58m8",
        "BASE62, zzzzzzzzzzz"
    })
    void textThatEncodesTwoToThe63IsRefused(IdFormat format, String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> format.parse(text))
                .withMessageContaining("2^63");
    }

    @ParameterizedTest
    @CsvSource({
        "DECIMAL, ''",
        "DECIMAL, -1",
        "DECIMAL, +1",
        "DECIMAL, \u0661",
        "BASE32, 0AXS751X00W7",
        "BASE32, 0AXS751X00W7U",
        "BASE62, 0T5jFDIkmm_"
    })
    void otherTextIsRefused(IdFormat format, String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> format.parse(text))
                .withMessageContaining("is not a " + format);
    }

    @ParameterizedTest
    @EnumSource
    void negativeNumbersAreRefused(IdFormat format) {
        assertThatIllegalArgumentException().isThrownBy(() -> format.format(-1));
    }
}

package io.github.snowflakeid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.Texts;
import java.math.BigInteger;
import java.nio.CharBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

class PublicIdsTest {

    private static final String KEY = "AAECAwQFBgcICQoLDA0ODw==";
    private static final String NEW_KEY = "Hx4dHBsaGRgXFhUUExIREA8ODQwLCgkIBwYFBAMCAQA=";
    private static final String DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

    private final PublicIds ids = PublicIds.of(List.of(KEY));
    private final Random random = new Random(13);

    @ParameterizedTest
    @CsvFileSource(resources = "/stored/public-id/texts.csv")
    void theFormIsWhatOpenSslComputed(String key, String prefix, long id, String text) {
        assertThat(PublicIds.of(List.of(key)).encode(prefix, id)).isEqualTo(text);
        assertThat(PublicIds.of(List.of(key)).decode(prefix, text)).isEqualTo(id);
    }

    @Test
    void idsRoundTripAndEveryOtherTextGetsOneRefusal() {
        for (int i = 0; i < 10_000; i++) {
            long id = random.nextLong() >>> random.nextInt(1, 64);
            String text = ids.encode("ord", id);
            assertThat(ids.decode("ord", CharBuffer.wrap(text))).isEqualTo(id);

            String damaged = Texts.mutate(random, text);
            if (!damaged.equals(text)) {
                assertRefused(damaged);
            }
            assertRefused(Long.toString(id));
            assertRefused(ids.encode("usr", id).replace("usr_", "ord_"));
        }
        Texts.huge("ord_").forEach(this::assertRefused);
    }

    @Test
    void aNumberThatWrapsAroundToAValidBlockIsRefused() {
        String text = ids.encode("ord", 7);
        BigInteger base = BigInteger.valueOf(62);
        BigInteger number = BigInteger.ZERO;
        for (char digit : text.substring(4).toCharArray()) {
            number = number.multiply(base).add(BigInteger.valueOf(DIGITS.indexOf(digit)));
        }
        StringBuilder wrapped = new StringBuilder();
        for (number = number.setBit(128); wrapped.length() < 22; number = number.divide(base)) {
            wrapped.insert(0, DIGITS.charAt(number.mod(base).intValue()));
        }

        assertRefused("ord_" + wrapped);
    }

    @Test
    void rotationKeepsOldTextsReadable() {
        PublicIds rotated = PublicIds.of(List.of(NEW_KEY, KEY));

        assertThat(rotated.decode("ord", ids.encode("ord", 7))).isEqualTo(7);
        assertThat(rotated.decode("ord", rotated.encode("ord", 7))).isEqualTo(7);
        assertRefused(rotated.encode("ord", 7));
    }

    @Test
    void threadsShareAnInstance() {
        assertThat(Machine.together(
                        8,
                        thread -> LongStream.range(0, 20_000)
                                .allMatch(id -> ids.decode("ord", ids.encode("ord", id)) == id)))
                .containsOnly(true);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Ord", "ord_", "0123456789abcdefg"})
    void aMalformedPrefixIsRefused(String prefix) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ids.encode(prefix, 1))
                .withMessageContaining("1 to 16");
    }

    private void assertRefused(String text) {
        assertThat(catchThrowable(() -> ids.decode("ord", text)))
                .isExactlyInstanceOf(IllegalArgumentException.class)
                .hasMessage("The text is not a public ID of the kind ord. Fix: Give it exactly as it was issued.");
    }
}

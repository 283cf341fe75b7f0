package io.github.snowflakeid.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Stream;

/** Seeded hostile input for the parsers. */
public final class Texts {

    private static final String ALPHABET = "0123456789abfzALTZ _-+:./,=[]@#\n\0\u00e9\u0661";

    private Texts() {}

    /** A valid text with up to three characters inserted, removed or replaced. */
    public static String mutate(Random random, String valid) {
        StringBuilder text = new StringBuilder(valid);
        for (int edits = 1 + random.nextInt(3); edits > 0 && !text.isEmpty(); edits--) {
            int at = random.nextInt(text.length());
            char c = ALPHABET.charAt(random.nextInt(ALPHABET.length()));
            switch (random.nextInt(3)) {
                case 0 -> text.insert(at, c);
                case 1 -> text.deleteCharAt(at);
                default -> text.setCharAt(at, c);
            }
        }
        return text.toString();
    }

    /** A megabyte each, of the kinds that make a careless parser recurse or backtrack. */
    public static Stream<String> huge(String validStart) {
        return Stream.of("1", "1_", "a.", ":", "[", " x", "=")
                .map(unit -> unit.repeat(1_000_000 / unit.length()))
                .flatMap(text -> Stream.of(text, validStart + text + "!"));
    }

    /** A refusal is ours, says what to do, and is one short line. */
    public static void assertClearRefusal(Throwable refusal) {
        assertThat(refusal).isInstanceOf(IllegalArgumentException.class).hasMessageContaining("Fix: ");
        assertThat(refusal.getMessage()).hasSizeLessThan(1_000).doesNotContain("\n");
    }
}

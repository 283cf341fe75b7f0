package io.github.snowflakeid.autoconfigure.internal.settings;

import io.github.snowflakeid.internal.SettingException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.OriginProvider;
import org.springframework.boot.origin.TextResourceOrigin;

/**
 * Refuses a number that YAML read as octal. It reads {@code 010} as 8 and {@code 008} as 8 too, so two hosts would share
 * a worker ID. The parser keeps only the number, so the digits are read again from where it found them.
 */
final class YamlOctal {

    private static final Pattern LEADING_ZERO = Pattern.compile("\\+?0[0_]*([1-7][0-7_]+)");

    private YamlOctal() {}

    static void refuse(String key, Number number, @Nullable Origin origin) {
        Matcher typed = LEADING_ZERO.matcher(textAt(origin));
        if (typed.lookingAt()) {
            throw new SettingException(
                    key,
                    typed.group(),
                    "YAML reads a number with a leading zero as octal, which makes it " + number + ".",
                    "Write " + typed.group(1) + ", or put the value in quotes (it is from " + origin + ").");
        }
    }

    /** The rest of the line from where the value starts, or nothing if it did not come from a readable file. */
    private static String textAt(@Nullable Origin origin) {
        Origin source = origin instanceof OriginProvider wrapper ? wrapper.getOrigin() : origin;
        if (!(source instanceof TextResourceOrigin file) || file.getResource() == null || file.getLocation() == null) {
            return "";
        }
        try (BufferedReader reader = new BufferedReader(
                new InputStreamReader(file.getResource().getInputStream(), StandardCharsets.UTF_8))) {
            String line = reader.lines()
                    .skip(file.getLocation().getLine())
                    .findFirst()
                    .orElse("");
            // The parser counts columns in code points, and does not count a byte order mark.
            return line.replace("\uFEFF", "")
                    .codePoints()
                    .skip(file.getLocation().getColumn())
                    .mapToObj(Character::toString)
                    .collect(Collectors.joining());
        } catch (IOException noLongerReadable) {
            return "";
        }
    }
}

package io.github.snowflakeid.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A page of the manual, as a source of code to run. */
public record Page(String name) {
    /** The one block of code under a heading that starts with this language and text. */
    public String block(String heading, String start) {
        String page = Machine.unchecked(() -> Files.readString(Path.of(System.getProperty("manual", "../docs"), name)));
        assertThat(page).contains("## " + heading);
        String section = page.substring(page.indexOf("## " + heading)).split("\n##", 2)[0];
        List<String> blocks = Pattern.compile("(?s)```(.*?)```")
                .matcher(section)
                .results()
                .map(found -> found.group(1))
                .filter(block -> block.startsWith(start))
                .toList();
        assertThat(blocks).as("%s under %s", start, heading).hasSize(1);
        return blocks.get(0).substring(blocks.get(0).indexOf('\n') + 1);
    }
}

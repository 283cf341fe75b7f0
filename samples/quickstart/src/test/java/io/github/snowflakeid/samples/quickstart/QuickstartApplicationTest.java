package io.github.snowflakeid.samples.quickstart;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class QuickstartApplicationTest {

    @Test
    void printsGeneratedAndSavedIdsAndExits(CapturedOutput output) {
        QuickstartApplication.main(new String[0]);

        List<Long> ids = Pattern.compile("(?:generated|saved) +(\\d+) IdParts")
                .matcher(output.getOut())
                .results()
                .map(line -> Long.parseLong(line.group(1)))
                .toList();
        assertThat(ids).hasSize(5).doesNotHaveDuplicates().isSorted();
        assertThat(output.getOut()).contains("strategy jdbc");
    }
}

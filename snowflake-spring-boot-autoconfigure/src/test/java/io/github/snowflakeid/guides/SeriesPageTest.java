package io.github.snowflakeid.guides;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.series.NumberSeries;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Page;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.transaction.support.TransactionTemplate;

/** Checks the table and the formats on the page about series. The matrix's project {@code recipes} runs its Java. */
class SeriesPageTest {

    private static final Page PAGE = new Page("series.md");

    @Test
    void thePrintedTableIsTheOneInTheJar() throws IOException {
        assertThat(new ClassPathResource("io/github/snowflakeid/series/schema.sql").getContentAsString(UTF_8))
                .isEqualToIgnoringWhitespace(PAGE.block("The table", "sql"));
    }

    @Test
    void eachFormatGivesTheTextBesideIt(@TempDir Path state) throws IOException {
        String yaml = PAGE.block("Formats", "yaml");
        var settings = new YamlPropertySourceLoader().load("page", new ByteArrayResource(yaml.getBytes(UTF_8)));
        Contexts.runner(state)
                .withConfiguration(Contexts.boots(
                        "DataSourceAutoConfiguration",
                        "DataSourceTransactionManagerAutoConfiguration",
                        "TransactionAutoConfiguration"))
                .withPropertyValues("snowflake.strategy=memory")
                .withInitializer(
                        context -> context.getEnvironment().getPropertySources().addFirst(settings.get(0)))
                .run(context -> {
                    Map<String, NumberSeries> all = context.getBeansOfType(NumberSeries.class);
                    assertThat(all).containsKey("snowflake.series.credit-note").hasSize(3);
                    for (NumberSeries series : all.values()) {
                        String text = context.getBean(TransactionTemplate.class)
                                .execute(status -> series.scope("acme")
                                        .on(LocalDate.of(2027, 2, 15))
                                        .nextText());
                        assertThat(yaml).contains("# " + text + "\n");
                    }
                });
    }
}

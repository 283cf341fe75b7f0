package io.github.snowflakeid.internal.numbering;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.testing.MapStore;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextFormatsTest {

    private static final String SUBJECT = "The format of the series 'invoice'";

    private final TextFormats formats = new TextFormats();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {date:yyyyMMdd}/{end:yy}/{number}     | YEARLY  | 04-01 | 2027-01-15 | 20270115/27/7
        {date:yyyyMMdd}/{end:yy}/{number}     | YEARLY  | 04-01 | 2027-04-01 | 20270401/28/7
        {date:'FY'yy}-{end:yy}/{date:MM}{number} | YEARLY | 04-01 | 2027-01-15 | FY26-27/017
        {number:3}/{end:yyyy}                 | YEARLY  | 07-01 | 2026-07-01 | 007/2027
        {date:yy}-{end:yy}/{number}           | YEARLY  | 01-01 | 2026-12-31 | 26-26/7
        {end:yyyyMMdd}/{number}               | YEARLY  | 03-01 | 2027-03-01 | 20280229/7
        {end:yyyyMMdd}/{number}               | YEARLY  | 02-29 | 2026-12-01 | 20270228/7
        {end:yyyyMMdd}/{number}               | MONTHLY | 01-01 | 2028-02-03 | 20280229/7
        {end:yyyyMMdd}/{number}               | DAILY   | 01-01 | 2028-02-03 | 20280203/7
        {date:yyyy}/{number}                  | YEARLY  | 04-01 | 2027-01-15 | 2026/7
        {date:yyyy}{date:MM}/{number}         | YEARLY  | 04-01 | 2027-01-15 | 202701/7
        {date:yyyyMM}/{number}                | YEARLY  | 04-06 | 2027-01-15 | 202604/7
        {scope}/{number}                      | NEVER   | 01-01 | 2027-01-15 | {scope}/7
        """)
    void aTextIsTheSameFromAFreshTrialAndAKeptOne(
            String pattern, Reset reset, String yearStarts, LocalDate date, String expected) {
        for (int i = 0; i < 2; i++) {
            TextFormat format = formats.ofSeries(SUBJECT, pattern, periods(reset, yearStarts));
            assertThat(format.text(format.on(date), 7)).isEqualTo(expected);
        }
    }

    @Test
    void aFiscalYearHasOneNameOnAllItsDays() {
        TextFormat format = formats.ofSeries(SUBJECT, "{date:yy}-{end:yy}/{number}", periods(Reset.YEARLY, "04-01"));

        assertThat(LocalDate.of(2026, 3, 31)
                        .datesUntil(LocalDate.of(2027, 4, 2))
                        .map(date -> format.text(format.on(date), 1)))
                .startsWith("25-26/1")
                .endsWith("27-28/1")
                .filteredOn("26-27/1"::equals)
                .hasSize(365);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {number}{end:yy}  | NEVER   | never resets
        {number}{end:yy}  | MONTHLY | texts would repeat
        {number}{date:MM} | YEARLY  | texts would repeat
        {number}          | DAILY   | texts would repeat
        """)
    void aFormatThatDoesNotFitItsResetPassesTheCheckAndIsThenRefused(String format, Reset reset, String problem) {
        formats.check(SUBJECT, format);

        for (String subject : List.of(SUBJECT, "snowflake.series.other.format")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> formats.ofSeries(subject, format, periods(reset, "01-01")))
                    .withMessageStartingWith(subject + " is '" + format + "': ")
                    .withMessageContaining(problem);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {date:yy}            | not a format
        {number}{number}     | not a format
        {number}{end}        | not a format
        {number}{date:HH}    | cannot be written
        {number}{date:yyM}   | changes in width
        {number}{end:yyyyM}  | changes in width
        {number}{end:YYYY}   | in place of YYYY
        """)
    void theCheckRefusesWhatNoResetCanMend(String format, String problem) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> formats.check(SUBJECT, format))
                .withMessageStartingWith(SUBJECT)
                .withMessageContaining(problem);
    }

    @Test
    void aFormatHasAtMost200Characters() {
        formats.check(SUBJECT, "x".repeat(192) + "{number}");

        assertThatIllegalArgumentException().isThrownBy(() -> formats.check(SUBJECT, "x".repeat(193) + "{number}"));
    }

    @Test
    void aCounterHasNoEnd() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> formats.ofCounter("counters.a.", "{end:yy}{number}", periods(Reset.YEARLY, "01-01")))
                .withMessageStartingWith("snowflake.counters.a.format is");
    }

    @Test
    void onlySoManyOutcomesAreKept() {
        for (int i = 0; i < TextFormats.MOST_KEPT + 10; i++) {
            String clashesAtOnce = i + "-{number}";
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> formats.ofSeries(SUBJECT, clashesAtOnce, periods(Reset.DAILY, "01-01")));
        }

        assertThat(formats.size()).isEqualTo(TextFormats.MOST_KEPT);
    }

    /** Each format is refused, so that no counter holds it and only a kept outcome can. */
    @Test
    void closingTheCountersLetsGoOf500Formats() {
        List<WeakReference<String>> used = new ArrayList<>();
        MapStore store = new MapStore();
        IdCounters counters = new IdCounters(store);
        for (int i = 0; i < 500; i++) {
            String format = i + "{date:yyyy}{number}";
            used.add(new WeakReference<>(format));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> counters.builder("a")
                            .reset(Reset.DAILY)
                            .format(format)
                            .build());
        }

        counters.close();

        await().atMost(Duration.ofSeconds(20)).until(() -> {
            System.gc();
            return used.stream().allMatch(format -> format.get() == null);
        });
        assertThat(counters.status()).isEmpty();
    }

    private static Periods periods(Reset reset, String yearStarts) {
        return new Periods(reset, ZoneOffset.UTC, MonthDay.parse("--" + yearStarts));
    }
}

package io.github.snowflakeid.series.internal;

import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.numbering.KeyGuard;
import io.github.snowflakeid.internal.numbering.Periods;
import io.github.snowflakeid.internal.numbering.TextFormat;
import io.github.snowflakeid.series.DocumentNumber;
import io.github.snowflakeid.series.NumberSeries;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** One view of a series. It checks its arguments and writes the texts, and leaves the numbers to {@link Numbering}. */
public final class Series implements NumberSeries {

    private static final int LARGEST_BATCH = 100_000;

    private final SeriesSettings settings;
    private final View view;

    /** It is made at first use, because a later view may still change the reset that it must fit. */
    private volatile @Nullable TextFormat format;

    private Series(SeriesSettings settings, View view, @Nullable TextFormat format) {
        this.settings = settings;
        this.view = view;
        this.format = format;
    }

    /** Checks the declared settings. */
    public static Series declared(SeriesSettings settings, long start, Periods periods, String format) {
        SettingException.inRange("series." + settings.name + ".start", start, 0, Long.MAX_VALUE - 1);
        if (periods.reset() != Reset.YEARLY && !periods.yearStarts().equals(Periods.NEW_YEAR)) {
            throw new SettingException(
                    settings.key("year-starts") + " is set, but the series does not reset yearly.",
                    "Set " + settings.key("reset") + "=yearly, or remove it.");
        }
        return new Series(
                settings,
                new View(format, periods, start),
                settings.formats.ofSeries(settings.key("format"), format, periods));
    }

    @Override
    public DocumentNumber issue() {
        TextFormat texts = texts();
        return documents(take(1), 1, texts).get(0);
    }

    @Override
    public List<DocumentNumber> issue(int count) {
        if (count < 0 || count > LARGEST_BATCH) {
            throw badArgument("cannot issue " + count + " numbers at once.", "Ask for up to 100,000.");
        }
        TextFormat texts = texts();
        return count == 0 ? List.of() : documents(take(count), count, texts);
    }

    @Override
    public long next() {
        if (resets()) {
            KeyGuard.refuseIfAskedForKey();
        }
        // Numbers that are taken under a format that does not fit would tie the scope to its reset.
        textFormat();
        return take(1).number();
    }

    @Override
    public String nextText() {
        return issue().text();
    }

    @Override
    public DocumentNumber preview() {
        TextFormat texts = texts();
        return documents(reading().preview(), 1, texts).get(0);
    }

    @Override
    public OptionalLong last() {
        return reading().last();
    }

    @Override
    public void continueAfter(long last) {
        if (last < 0 || last == Long.MAX_VALUE) {
            throw badArgument("cannot continue after " + last + ".", "Give the last number in use, or 0.");
        }
        textFormat();
        writing(OpenTransaction.current(settings.title)).continueAfter(last);
    }

    @Override
    public NumberSeries scope(String key) {
        return with(format, view -> view.scope = Scope.of(key));
    }

    @Override
    public NumberSeries on(LocalDate day) {
        if (day.getYear() < 1 || day.getYear() > 9999) {
            throw badArgument("cannot number documents of " + day + ".", "Use the years 1 to 9999.");
        }
        return with(format, view -> view.date = day);
    }

    @Override
    public NumberSeries format(String own) {
        settings.formats.check(formatSubject(), own);
        return with(null, view -> view.format = own);
    }

    @Override
    public NumberSeries zone(ZoneId zone) {
        return with(null, view -> view.zone = Objects.requireNonNull(zone, "zone"));
    }

    @Override
    public NumberSeries reset(Reset reset) {
        return with(null, view -> {
            view.reset = Objects.requireNonNull(reset, "reset");
            view.hasOwnRule = true;
        });
    }

    @Override
    public NumberSeries yearStarts(MonthDay day) {
        if (day.equals(MonthDay.of(2, 29))) {
            throw badArgument("cannot begin its years on February 29.", "Choose a day that every year has.");
        }
        return with(null, view -> {
            view.yearStarts = day;
            view.hasOwnRule = true;
        });
    }

    @Override
    public NumberSeries range(long first, long last) {
        if (first < 0 || first > last || first == Long.MAX_VALUE) {
            throw badArgument(
                    "cannot run from " + first + " to " + last + ".",
                    "Give a first number of 0 or more, and a last one that is not below it.");
        }
        return with(format, view -> {
            view.first = first;
            view.last = last;
        });
    }

    /** The view that fills an entity's member, for which start-up has already checked the tenants. */
    public Series forEntity() {
        return with(format, view -> view.fillsEntities = true);
    }

    public boolean resets() {
        return view.reset != Reset.NEVER;
    }

    public boolean needsScope() {
        return view.scope.key() == null && view.format.contains(TextFormat.SCOPE);
    }

    public boolean isShared() {
        return settings.shared;
    }

    public SeriesMeters meters() {
        return settings.meters;
    }

    /** The declared settings and the totals, for the endpoint. */
    public Map<String, Object> describe() {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("format", view.format);
        fields.put("reset", view.storedRule());
        fields.put("zone", view.zone.getId());
        fields.put("start", view.first);
        fields.put("chronological", settings.chronological);
        fields.put("shared", settings.shared);
        fields.put("issued", settings.meters.issued());
        return fields;
    }

    /** Refuses a database in which this series has run under another declared reset. */
    public void requireSameRule(DataSource database) {
        SeriesTable.requireSameRule(database, settings, view.storedRule());
    }

    private Series with(@Nullable TextFormat stillFits, Consumer<View> change) {
        View changed = view.copy();
        change.accept(changed);
        return new Series(settings, changed, stillFits);
    }

    private Numbering.Taken take(int count) {
        OpenTransaction transaction = OpenTransaction.current(settings.title);
        Numbering.Taken taken = writing(transaction).take(count);
        transaction.onCommit(() -> settings.meters.committed(count));
        return taken;
    }

    private Numbering writing(OpenTransaction transaction) {
        return new Numbering(settings, view, transaction.dataSource(), transaction);
    }

    private Numbering reading() {
        Map<DataSource, Object> open = OpenTransaction.holders();
        return new Numbering(
                settings, view, open.size() == 1 ? open.keySet().iterator().next() : settings.database.get(), null);
    }

    private List<DocumentNumber> documents(Numbering.Taken first, int count, TextFormat texts) {
        TextFormat.Day day = texts.on(first.date());
        String scope = view.scope.key();
        return IntStream.range(0, count)
                .mapToObj(offset -> {
                    long number = first.number() + offset;
                    String text = texts.text(day, number);
                    return new DocumentNumber(
                            number,
                            day.period(),
                            first.date(),
                            scope == null ? text : text.replace(TextFormat.SCOPE, scope));
                })
                .toList();
    }

    private TextFormat texts() {
        if (needsScope()) {
            throw new IllegalStateException(
                    Messages.of(settings.title + " prints {scope}, and none was chosen.", "Call scope(key) first."));
        }
        return textFormat();
    }

    private TextFormat textFormat() {
        TextFormat known = format;
        if (known == null) {
            known = settings.formats.ofSeries(formatSubject(), view.format, view.periods());
            format = known;
        }
        return known;
    }

    private String formatSubject() {
        return "The format of the series " + Messages.quote(settings.name);
    }

    private IllegalArgumentException badArgument(String problem, String fix) {
        return new IllegalArgumentException(Messages.of(settings.title + " " + problem, fix));
    }
}

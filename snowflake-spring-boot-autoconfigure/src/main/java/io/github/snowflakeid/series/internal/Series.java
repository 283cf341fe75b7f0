package io.github.snowflakeid.series.internal;

import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.internal.Hashes;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.numbering.KeyGuard;
import io.github.snowflakeid.internal.numbering.TextFormat;
import io.github.snowflakeid.series.NumberSeries;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One view of a series: its scope and date, if they were chosen. It holds no number, so scopes cost no memory. */
public final class Series implements NumberSeries {

    private static final int LONGEST_SCOPE = 200;
    private static final Pattern ODD = Pattern.compile("[^A-Za-z0-9_-]");
    private static final String NO_SCOPE = "-";

    private final SeriesSettings settings;
    private final @Nullable String scope;
    private final String storedScope;
    private final @Nullable LocalDate date;

    public Series(SeriesSettings settings) {
        this(settings, null, NO_SCOPE, null);
    }

    private Series(SeriesSettings settings, @Nullable String scope, String storedScope, @Nullable LocalDate date) {
        this.settings = settings;
        this.scope = scope;
        this.storedScope = storedScope;
        this.date = date;
    }

    public boolean resets() {
        return settings.periods().reset() != Reset.NEVER;
    }

    public boolean needsScope() {
        return scope == null && settings.format().hasScope();
    }

    @Override
    public long next() {
        if (resets()) {
            KeyGuard.refuseIfAskedForKey();
        }
        return row(date()).next();
    }

    @Override
    public String nextText() {
        if (needsScope()) {
            throw new IllegalStateException(
                    Messages.of(settings.title() + " prints {scope}, and none was chosen.", "Call scope(key) first."));
        }
        LocalDate day = date();
        String text = settings.format().text(settings.format().on(day), row(day).next());
        return scope == null ? text : text.replace(TextFormat.SCOPE, scope);
    }

    @Override
    public NumberSeries scope(String key) {
        if (key.length() > LONGEST_SCOPE) {
            throw new IllegalArgumentException(Messages.of(
                    "The scope " + Messages.quote(key) + " is too long.",
                    "Use up to " + LONGEST_SCOPE + " characters."));
        }
        return new Series(settings, key, stored(key), date);
    }

    @Override
    public NumberSeries on(LocalDate day) {
        if (day.getYear() < 1 || day.getYear() > 9999) {
            throw new IllegalArgumentException(
                    Messages.of("The date " + day + " is out of range.", "Use the years 1 to 9999."));
        }
        return new Series(settings, scope, storedScope, day);
    }

    @Override
    public void continueAfter(long last) {
        if (last < 0 || last == Long.MAX_VALUE) {
            throw new IllegalArgumentException(Messages.of(
                    settings.title() + " cannot continue after " + last + ".", "Give the last number in use, or 0."));
        }
        row(date()).raiseTo(last);
    }

    private LocalDate date() {
        return date != null ? date : settings.periods().dateAt(settings.clock().millis());
    }

    private SeriesRow row(LocalDate day) {
        return new SeriesRow(
                settings,
                OpenTransaction.current(settings.title()).dataSource(),
                storedScope,
                settings.periods().of(day));
    }

    /** Stored format. The start of the scope is there for operators, and its hash keeps any collation from merging two. */
    private static String stored(String scope) {
        // An encoder would replace a lone surrogate, and so merge scopes too.
        ByteBuffer units = ByteBuffer.allocate(2 * scope.length());
        units.asCharBuffer().put(scope);
        return ODD.matcher(scope.substring(0, Math.min(32, scope.length()))).replaceAll("_") + "."
                + HexFormat.of().formatHex(Hashes.sha256(units.array()), 0, 16);
    }
}

package io.github.snowflakeid.series;

import io.github.snowflakeid.counter.IdCounters;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.ZoneId;
import java.util.List;
import java.util.OptionalLong;

/**
 * Numbers with no gap and no repeat, as for invoices. Each entry of {@code snowflake.series} is a bean of this type, with
 * its name as the qualifier. It is immutable, and safe for any number of threads. A method that returns a
 * {@code NumberSeries} returns a <i>view</i>: the same series with one choice replaced. Views can be chained in any order.
 *
 * <p>A number is taken in the caller's own JDBC or JPA transaction, so a rollback or a crash takes it back together with
 * the document. Writers to one scope and period take turns until they commit. A call waits for its turn for 30 seconds,
 * or for the transaction's own time-out, and a conflict surfaces as Spring's usual {@code DataAccessException}. After such
 * an error the transaction cannot commit. Any other refusal takes no number, and the transaction can go on.
 *
 * <p>Later releases may add methods, so do not implement it.
 */
public interface NumberSeries {

    /**
     * Takes the next number of this scope and period. Unless {@link #on} chose a date, today's is read once it is this
     * caller's turn.
     *
     * @return the number with its period, date and text
     * @throws org.springframework.transaction.IllegalTransactionStateException outside a transaction that can write and
     *     can still roll back
     * @throws IllegalStateException if the range is used up, or the date is too early for a chronological series
     */
    DocumentNumber issue();

    /**
     * Takes successive numbers of one date with one statement: all of them, or none.
     *
     * @param count how many, up to 100,000
     * @return the numbers, ascending
     * @throws IllegalArgumentException if the count is negative or too large
     */
    List<DocumentNumber> issue(int count);

    /**
     * Takes the next number, as {@link #issue()} does.
     *
     * @return the bare number
     */
    long next();

    /**
     * Takes the next number, as {@link #issue()} does.
     *
     * @return its text, which is unique within this scope
     */
    String nextText();

    /**
     * Shows what {@link #issue()} would give now, or refuses as it would. It takes no lock and needs no transaction, so
     * another writer may take that number first.
     *
     * @return a number that must not be stored in a document
     */
    DocumentNumber preview();

    /**
     * Reads the last number of this scope and period. It takes no lock and needs no transaction.
     *
     * @return the number, or nothing if the period has none yet
     */
    OptionalLong last();

    /**
     * Chooses one of many series with these settings, such as a tenant's or a shop's. It replaces an earlier choice.
     *
     * @param key up to 200 characters of any kind; case matters
     * @return the series of that scope
     * @throws IllegalArgumentException if the key is too long
     */
    NumberSeries scope(String key);

    /**
     * Chooses the document's date, which decides the period and the text, in place of today.
     *
     * @param date a date from the years 1 to 9999
     * @return the series for documents of that date
     */
    NumberSeries on(LocalDate date);

    /**
     * Replaces the declared format. Whether it tells the periods apart depends on the reset, which a later view may still
     * change, so that is checked when the view is used. {@link #preview} makes the check without taking a number.
     *
     * @param format up to 200 characters, such as <code>INV-{date:yyyy}-{number:6}</code>
     * @return the series with that format
     * @throws IllegalArgumentException if the format is malformed or too long
     */
    NumberSeries format(String format);

    /**
     * Replaces the declared time zone, which decides today's date.
     *
     * @param zone the tenant's zone
     * @return the series in that zone
     */
    NumberSeries zone(ZoneId zone);

    /**
     * Replaces the declared reset. A scope that has numbers refuses any other reset than the one that it began with.
     *
     * @param reset when the numbers begin again
     * @return the series with that reset
     */
    NumberSeries reset(IdCounters.Reset reset);

    /**
     * Replaces the declared first day of the year, which only a yearly reset uses. A scope that has numbers refuses any
     * other day than the one that it began with.
     *
     * @param day any day but February 29
     * @return the series with that fiscal year
     * @throws IllegalArgumentException for February 29
     */
    NumberSeries yearStarts(MonthDay day);

    /**
     * Keeps to a range that an authority has approved. Each period begins at {@code first}, or moves up to it.
     *
     * @param first the first number, which replaces the declared {@code start}
     * @param last the last number, past which the series refuses
     * @return the series with that range
     * @throws IllegalArgumentException if {@code first} is negative or above {@code last}
     */
    NumberSeries range(long first, long last);

    /**
     * Takes over numbers that were given by other means, in this scope and period and in the caller's transaction. It never
     * lowers the series, so it may be called at every start.
     *
     * @param last the last number in use
     * @throws IllegalStateException if the series has itself issued numbers here, and would now leave a gap
     */
    void continueAfter(long last);
}

package io.github.snowflakeid.series;

import java.time.LocalDate;

/**
 * Numbers with no gap and no repeat, as for invoices. Each entry of {@code snowflake.series} is a bean of this type, with
 * its name as the qualifier. It is immutable, and safe for any number of threads.
 *
 * <p>A number is taken in the caller's own JDBC or JPA transaction, so a rollback or a crash takes it back together with
 * the document. Writers to one scope and period take turns until they commit. A call waits for its turn for 30 seconds,
 * or for the transaction's own time-out, and a conflict surfaces as Spring's usual {@code DataAccessException}.
 *
 * <p>Later releases may add methods, so do not implement it.
 */
public interface NumberSeries {

    /**
     * Takes the next number of this scope and period.
     *
     * @return the number
     * @throws org.springframework.transaction.IllegalTransactionStateException outside a transaction that can write
     */
    long next();

    /**
     * Takes the next number, as {@link #next} does, and writes it in the series' format.
     *
     * @return a text that is unique within this scope
     */
    String nextText();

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
     * Takes over numbers that were given by other means, in this scope and period and in the caller's transaction. It never
     * lowers the series.
     *
     * @param last the last number in use
     */
    void continueAfter(long last);
}

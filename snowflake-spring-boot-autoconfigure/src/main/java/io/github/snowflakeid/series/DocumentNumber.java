package io.github.snowflakeid.series;

import java.time.LocalDate;

/**
 * One number of a series, with all that a document needs to store.
 *
 * @param number the number within its scope and period
 * @param period the period as the table names it: {@code all}, {@code 2026}, {@code 2026-12} or {@code 2026-12-30}. A
 *     fiscal year is named after the year in which it begins
 * @param date the document's date, which decided the period
 * @param text the number in the series' format, which is unique within its scope
 */
public record DocumentNumber(long number, String period, LocalDate date, String text) {}

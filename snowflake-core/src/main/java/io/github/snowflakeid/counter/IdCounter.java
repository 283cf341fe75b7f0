package io.github.snowflakeid.counter;

/**
 * Short, dense numbers, as for tickets and parcels. They never repeat within a period, and they rise within one instance
 * and period. They are not gapless: a crash skips some, and instances interleave. It is safe for any number of threads.
 */
public interface IdCounter {

    /**
     * Takes the next number.
     *
     * @return a number that is unique within the present period
     * @throws io.github.snowflakeid.IdGenerationException if none is in hand and the store gives none in time
     */
    long next();

    /**
     * Takes the next number, and writes it in the counter's format.
     *
     * @return a text that is unique across all periods
     * @throws io.github.snowflakeid.IdGenerationException if no number is in hand and the store gives none in time
     */
    String nextText();
}

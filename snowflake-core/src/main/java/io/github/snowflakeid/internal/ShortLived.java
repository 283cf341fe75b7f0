package io.github.snowflakeid.internal;

/** Marks a store that a test run throws away, so that a counter which is new to it is no surprise. */
public interface ShortLived {}

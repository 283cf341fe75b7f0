package io.github.snowflakeid.internal.local;

/** The mark that a window replaced in the file, and the one that it wrote. */
record Span(long floor, long mark) {

    static final Span NONE = new Span(MarkFile.NO_HISTORY, MarkFile.NO_HISTORY);

    /** Leaves the stored mark as it is, and reserves nothing. */
    static Span unchanged(long stored) {
        return new Span(stored, stored);
    }

    boolean isEmpty() {
        return floor == mark;
    }

    boolean exists() {
        return mark != MarkFile.NO_HISTORY;
    }
}

package io.github.snowflakeid.faults.crac;

public final class RestoreException extends Exception {
    private static final long serialVersionUID = 1;
}

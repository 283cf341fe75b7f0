package io.github.snowflakeid.internal;

/** The jdbc store's table does not exist. It has a type of its own because a migration may be about to create it. */
public final class MissingTableException extends SettingException {

    private static final long serialVersionUID = 1L;

    public MissingTableException(String table, String problem, String fix) {
        super("jdbc.table-name", table, problem, fix);
    }
}

package io.github.snowflakeid.internal;

/** One of our tables does not exist. It has a type of its own because a migration may be about to create it. */
public final class MissingTableException extends SettingException {

    private static final long serialVersionUID = 1L;

    public MissingTableException(String problem, String ddl) {
        super(
                problem,
                "Add this statement to a migration, or leave snowflake.jdbc.initialize-schema=always to a user who may run it: "
                        + ddl);
    }
}

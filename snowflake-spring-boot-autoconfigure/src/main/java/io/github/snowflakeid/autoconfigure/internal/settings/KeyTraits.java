package io.github.snowflakeid.autoconfigure.internal.settings;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Says what is unusual about one component of a properties record. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface KeyTraits {

    /** A secret keeps its spaces, and the actuator never shows it. */
    boolean secret() default false;

    /** Whether the key's last word, directly under {@code snowflake.}, is likely to be another library's key. */
    boolean commonWord() default false;

    /** Keys under {@code snowflake.} that people write in place of this one. Each is refused as a near miss. */
    String[] mistakenAs() default {};
}

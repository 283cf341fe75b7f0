package io.github.snowflakeid.internal;

import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** A generator's log. The JDK's is looked up only when needed, since that costs a quiet start several milliseconds. */
public record Log(System.@Nullable Logger chosen) {

    public static final Log DEFAULT = new Log(null);

    public void error(String message) {
        logger().log(Level.ERROR, message);
    }

    public void warn(String message) {
        logger().log(Level.WARNING, message);
    }

    public void info(String message) {
        logger().log(Level.INFO, message);
    }

    public void debug(String message) {
        logger().log(Level.DEBUG, message);
    }

    private System.Logger logger() {
        return chosen != null ? chosen : System.getLogger("io.github.snowflakeid.SnowflakeGenerator");
    }
}

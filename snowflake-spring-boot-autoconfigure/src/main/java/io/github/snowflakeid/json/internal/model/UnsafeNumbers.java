package io.github.snowflakeid.json.internal.model;

import io.github.snowflakeid.internal.Messages;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** What {@code snowflake.json.unsafe-numbers} does with an undeclared {@code long} that JavaScript would round. */
public final class UnsafeNumbers {
    /** The values of the setting. */
    public enum Mode {
        AUTO,
        FAIL,
        STRING,
        WARN,
        IGNORE
    }

    /** Applies the rule in one line of Jackson. */
    public interface Net {
        /** Returns a mapper like this one whose output obeys the rule, or the object if it is no JSON mapper of this line. */
        Object around(Object mapper, UnsafeNumbers rule, BooleanSupplier applies);
    }

    private static final long MAX_SAFE = (1L << 53) - 1;

    /** The keys of a map may be data, so there can be any number of names. */
    private static final int MAX_WARNINGS = 50;

    private static final String DECLARE =
            "Declare the property with @PublicId to hide it, with @JsonStringId to send its digits as a string, or with @JsonFormat(shape = NUMBER) to send a number. For the keys of a map, use a typed ID. See snowflake.json.unsafe-numbers.";

    private final Mode mode;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    /** A string would show the key that an application with public IDs means to hide. */
    public UnsafeNumbers(Mode mode, boolean hasPublicIds) {
        this.mode = mode != Mode.AUTO ? mode : hasPublicIds ? Mode.FAIL : Mode.STRING;
    }

    public static boolean isUnsafe(long value) {
        return value > MAX_SAFE || value < -MAX_SAFE;
    }

    public Mode mode() {
        return mode;
    }

    /** Warns of an unsafe number in this property, or throws. A client may see the exception, so only the log has the place. */
    public void report(@Nullable Object owner, @Nullable String name) {
        String place = place(owner, name);
        if (mode == Mode.FAIL) {
            LogFactory.getLog(UnsafeNumbers.class)
                    .error(Messages.of(
                            "A reply failed, because " + Messages.quote(place)
                                    + " is an undeclared number beyond 2^53, which may be a raw ID.",
                            DECLARE));
            throw new IllegalStateException(Messages.of("The reply has an undeclared number beyond 2^53.", DECLARE));
        }
        if (warned.size() < MAX_WARNINGS && warned.add(place)) {
            LogFactory.getLog(UnsafeNumbers.class)
                    .warn(Messages.of(
                            "A reply has a number beyond 2^53 in " + Messages.quote(place)
                                    + ", which JavaScript rounds.",
                            DECLARE));
        }
    }

    private static String place(@Nullable Object owner, @Nullable String name) {
        if (name == null) {
            return "a list or a whole reply";
        }
        if (owner == null || owner instanceof Map || owner instanceof Iterable) {
            return name;
        }
        Class<?> type = owner.getClass();
        return (Proxy.isProxyClass(type) ? type.getInterfaces()[0] : type).getName() + "." + name;
    }
}

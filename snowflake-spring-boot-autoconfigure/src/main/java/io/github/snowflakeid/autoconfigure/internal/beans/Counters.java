package io.github.snowflakeid.autoconfigure.internal.beans;

import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.util.Map;
import org.springframework.beans.factory.ListableBeanFactory;

/** The application's counter beans, by the names that annotations use. */
public final class Counters {

    public static final NamedBeans NAMED = new NamedBeans("counters");

    private Counters() {}

    public static Map<String, String> beanNames(ListableBeanFactory beans) {
        return NAMED.beanNames(beans, IdCounter.class);
    }

    /** An annotation has one attribute for both kinds of name. */
    public static void requireOwnNames(ListableBeanFactory beans) {
        Map<String, String> generators = Generators.beanNames(beans);
        beanNames(beans).forEach((name, counter) -> {
            String generator = generators.get(name);
            if (generator != null && !generator.equals(counter)) {
                throw new SettingException(
                        Messages.quote(name) + " names both a generator (" + generator + ") and a counter (" + counter
                                + ").",
                        "Rename the generator, and keep its namespace. A counter with a new name would begin again.");
            }
        });
    }
}

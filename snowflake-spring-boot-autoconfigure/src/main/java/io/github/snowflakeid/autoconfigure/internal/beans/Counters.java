package io.github.snowflakeid.autoconfigure.internal.beans;

import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.series.NumberSeries;
import java.util.Map;
import org.springframework.beans.factory.ListableBeanFactory;

/** The application's counter and series beans, by the names that annotations use. */
public final class Counters {

    public static final NamedBeans NAMED = new NamedBeans("counters");
    public static final NamedBeans SERIES = new NamedBeans("series");

    private Counters() {}

    public static Map<String, String> beanNames(ListableBeanFactory beans) {
        return NAMED.beanNames(beans, IdCounter.class);
    }

    public static Map<String, String> seriesNames(ListableBeanFactory beans) {
        return SERIES.beanNames(beans, NumberSeries.class);
    }

    /** An annotation has one attribute for all kinds of name. */
    public static void requireOwnNames(ListableBeanFactory beans) {
        Map<String, String> generators = Generators.beanNames(beans);
        refuseShared("generator", generators, "counter", beanNames(beans));
        refuseShared("generator", generators, "series", seriesNames(beans));
        refuseShared("counter", beanNames(beans), "series", seriesNames(beans));
    }

    private static void refuseShared(
            String kind, Map<String, String> names, String otherKind, Map<String, String> others) {
        others.forEach((name, other) -> {
            String bean = names.get(name);
            if (bean != null && !bean.equals(other)) {
                throw new SettingException(
                        Messages.quote(name) + " names both a " + kind + " (" + bean + ") and a " + otherKind + " ("
                                + other + ").",
                        "Rename a generator, and keep its namespace, or rename the one that is not in use yet. A counter or a series with a new name would begin again.");
            }
        });
    }
}

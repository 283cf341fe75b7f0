package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.GeneratorStatus;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.autoconfigure.internal.beans.Counters;
import io.github.snowflakeid.autoconfigure.internal.beans.Generators;
import io.github.snowflakeid.counter.CounterStatus;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.series.NumberSeries;
import io.github.snowflakeid.series.internal.Series;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.AnyNestedCondition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;

/** The generators, counters and series to report on, and what health and the endpoint show. It holds no secret. */
final class Monitored {

    /** There may be a counter for each of many tenants. */
    private static final int MOST_COUNTERS_LISTED = 100;

    private final ListableBeanFactory beans;

    Monitored(ListableBeanFactory beans) {
        this.beans = beans;
    }

    /**
     * By name. The one that an injection with no qualifier gets is called {@code default}. One that a test has replaced
     * with a mock of {@link IdGenerator} is not among them.
     */
    Map<String, SnowflakeGenerator> generators() {
        IdGenerator unnamed = Generators.unnamed(beans);
        Map<String, SnowflakeGenerator> all = new TreeMap<>();
        Generators.beanNames(beans).forEach((name, bean) -> {
            if (beans.getBean(bean) instanceof SnowflakeGenerator ours && !all.containsValue(ours)) {
                all.put(
                        ours.equals(unnamed) && !bean.equals(Generators.NAMED.beanName(name))
                                ? Generators.DEFAULT
                                : name,
                        ours);
            }
        });
        return all;
    }

    /** The state of all counters at one moment, including those built in code. */
    Map<String, CounterStatus> counters() {
        IdCounters counters = beans.getBeanProvider(IdCounters.class).getIfUnique();
        return counters == null ? Map.of() : new LinkedHashMap<>(counters.status());
    }

    /** The declared series by name. A bean of the application's own is only a view of one, such as a tenant's. */
    Map<String, Series> series() {
        Map<String, Series> all = new TreeMap<>();
        Counters.seriesNames(beans).forEach((name, bean) -> {
            if (bean.equals(Counters.SERIES.beanName(name)) && beans.getBean(bean) instanceof Series ours) {
                all.put(name, ours);
            }
        });
        return all;
    }

    /** The code of the health status, which is the same on every line of Boot, and its details. */
    <H> H health(BiFunction<String, Map<String, Object>, H> health) {
        Map<String, GeneratorStatus> statuses = new TreeMap<>();
        generators().forEach((name, generator) -> statuses.put(name, generator.status()));
        Map<String, CounterStatus> counters = counters();
        boolean refusing =
                counters.values().stream().anyMatch(status -> status.refusal().isPresent())
                        || statuses.values().stream()
                                .anyMatch(status -> status.refusal().isPresent());
        return health.apply(
                statuses.isEmpty() && counters.isEmpty() ? "UNKNOWN" : refusing ? "DOWN" : "UP",
                report(statuses, Monitored::describe, counters));
    }

    /** The default generator's fields, those of the others under {@code generators}, and then the counters. */
    <T> Map<String, Object> report(
            Map<String, T> generators, Function<T, Map<String, Object>> fields, Map<String, CounterStatus> counters) {
        Map<String, Object> report = new LinkedHashMap<>();
        Map<String, Object> others = new TreeMap<>();
        generators.forEach((name, each) -> {
            if (name.equals(Generators.DEFAULT)) {
                report.putAll(fields.apply(each));
            } else {
                others.put(name, fields.apply(each));
            }
        });
        if (!others.isEmpty()) {
            report.put("generators", others);
        }
        addCounters(report, counters);
        return report;
    }

    /** Adds {@code counters}: first those that refuse, then the beans, then the others. */
    private void addCounters(Map<String, Object> report, Map<String, CounterStatus> statuses) {
        Set<String> beanNames = Counters.beanNames(beans).keySet();
        Map<String, Object> listed = new LinkedHashMap<>();
        statuses.entrySet().stream()
                .sorted(Comparator.comparing((Map.Entry<String, CounterStatus> each) ->
                                each.getValue().refusal().isEmpty())
                        .thenComparing(each -> !beanNames.contains(each.getKey()))
                        .thenComparing(Map.Entry::getKey))
                .limit(MOST_COUNTERS_LISTED)
                .forEachOrdered(each -> listed.put(each.getKey(), describe(each.getValue())));
        if (!listed.isEmpty()) {
            report.put("counters", listed);
        }
        if (statuses.size() > listed.size()) {
            report.put("countersOmitted", statuses.size() - listed.size());
        }
    }

    static Map<String, Object> describe(GeneratorStatus status) {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("datacenterId", status.datacenterId());
        status.workerId().ifPresent(worker -> details.put("workerId", worker));
        details.put("leadMillis", status.lead().toMillis());
        details.put("reservationRemainingMillis", status.reservationRemaining().toMillis());
        details.put("store", status.storeFailure().isPresent() ? "failing" : "ok");
        status.storeFailure().ifPresent(failure -> details.put("storeFailure", failure));
        status.refusal().ifPresent(refusal -> details.put("refusal", refusal));
        return details;
    }

    private static Map<String, Object> describe(CounterStatus status) {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("issued", status.issued());
        details.put("inHand", status.inHand());
        details.put("refusals", status.refusals());
        details.put("storeFailures", status.storeFailures());
        details.put("storeLosses", status.storeLosses());
        details.put("store", status.storeFailure().isPresent() ? "failing" : "ok");
        status.storeFailure().ifPresent(failure -> details.put("storeFailure", failure));
        status.refusal().ifPresent(refusal -> details.put("refusal", refusal));
        return details;
    }

    /** Matches when there is something to report on. */
    static final class OnAnyBean extends AnyNestedCondition {

        OnAnyBean() {
            super(ConfigurationPhase.REGISTER_BEAN);
        }

        @ConditionalOnBean(SnowflakeGenerator.class)
        static final class Generator {}

        @ConditionalOnBean(IdCounter.class)
        static final class Counter {}

        @ConditionalOnBean(NumberSeries.class)
        static final class AnySeries {}
    }
}

package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.GeneratorStatus;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.autoconfigure.internal.beans.Generators;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.springframework.beans.factory.ListableBeanFactory;

/** The generators to report on. One that a test has replaced with a mock of {@link IdGenerator} is not among them. */
final class Monitored {

    private final ListableBeanFactory beans;

    Monitored(ListableBeanFactory beans) {
        this.beans = beans;
    }

    /** By name. The one that an injection with no qualifier gets is called {@code default}. */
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

    MonitoredCounters counters() {
        return MonitoredCounters.in(beans);
    }

    /** The code of the health status, which is the same on every line of Boot, and its details. */
    <H> H health(BiFunction<String, Map<String, Object>, H> health) {
        Map<String, GeneratorStatus> statuses = new TreeMap<>();
        generators().forEach((name, generator) -> statuses.put(name, generator.status()));
        MonitoredCounters counters = counters();
        boolean refusing = counters.refusing()
                || statuses.values().stream()
                        .anyMatch(status -> status.refusal().isPresent());
        return health.apply(
                statuses.isEmpty() && counters.statuses().isEmpty() ? "UNKNOWN" : refusing ? "DOWN" : "UP",
                counters.addTo(report(statuses, Monitored::describe)));
    }

    /** The default generator's fields, and those of the others under {@code generators}. */
    static <T> Map<String, Object> report(Map<String, T> byName, Function<T, Map<String, Object>> fields) {
        Map<String, Object> report = new LinkedHashMap<>();
        Map<String, Object> others = new TreeMap<>();
        byName.forEach((name, each) -> {
            if (name.equals(Generators.DEFAULT)) {
                report.putAll(fields.apply(each));
            } else {
                others.put(name, fields.apply(each));
            }
        });
        if (!others.isEmpty()) {
            report.put("generators", others);
        }
        return report;
    }

    /** The state as health and the endpoint show it. It holds no secret. */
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
}

package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.autoconfigure.internal.beans.Counters;
import io.github.snowflakeid.counter.CounterStatus;
import io.github.snowflakeid.counter.IdCounters;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.springframework.beans.factory.ListableBeanFactory;

/** The state of all counters at one moment, including those built in code. */
record MonitoredCounters(Map<String, CounterStatus> statuses, Set<String> beanNames) {

    /** There may be a counter for each of many tenants. */
    private static final int MOST_LISTED = 100;

    static MonitoredCounters in(ListableBeanFactory beans) {
        IdCounters counters = beans.getBeanProvider(IdCounters.class).getIfUnique();
        return new MonitoredCounters(
                counters == null ? Map.of() : new LinkedHashMap<>(counters.status()),
                Counters.beanNames(beans).keySet());
    }

    boolean refusing() {
        return statuses.values().stream().anyMatch(status -> status.refusal().isPresent());
    }

    /** Adds {@code counters}: first those that refuse, then the beans, then the others. */
    Map<String, Object> addTo(Map<String, Object> report) {
        Map<String, Object> listed = new LinkedHashMap<>();
        statuses.entrySet().stream()
                .sorted(Comparator.comparing((Map.Entry<String, CounterStatus> each) ->
                                each.getValue().refusal().isEmpty())
                        .thenComparing(each -> !beanNames.contains(each.getKey()))
                        .thenComparing(Map.Entry::getKey))
                .limit(MOST_LISTED)
                .forEachOrdered(each -> listed.put(each.getKey(), describe(each.getValue())));
        if (!listed.isEmpty()) {
            report.put("counters", listed);
        }
        if (statuses.size() > listed.size()) {
            report.put("countersOmitted", statuses.size() - listed.size());
        }
        return report;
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
}

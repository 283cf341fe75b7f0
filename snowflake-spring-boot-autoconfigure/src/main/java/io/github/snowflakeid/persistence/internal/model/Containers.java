package io.github.snowflakeid.persistence.internal.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.core.CollectionFactory;

/** Visits what an array, a collection or a map holds. */
final class Containers {

    private Containers() {}

    /** A container is rebuilt only if the visit made a new child object, or moved one within a set. */
    static Object map(Object value, UnaryOperator<Object> visit) {
        if (value instanceof Object[] children) {
            List<@Nullable Object> visited = visitAll(Arrays.asList(children), visit);
            return same(Arrays.asList(children), visited) ? value : visited.toArray(children.clone());
        }
        if (value instanceof Map<?, ?> children) {
            List<@Nullable Object> visited = visitAll(children.values(), visit);
            if (same(children.values(), visited)) {
                return value;
            }
            Map<Object, @Nullable Object> copy = CollectionFactory.createApproximateMap(children, children.size());
            Iterator<@Nullable Object> next = visited.iterator();
            children.keySet().forEach(name -> copy.put(name, next.next()));
            return copy;
        }
        if (value instanceof Collection<?> children) {
            List<@Nullable Object> visited = visitAll(children, visit);
            if (same(children, visited) && (!(children instanceof Set<?>) || children.containsAll(visited))) {
                return value;
            }
            Collection<@Nullable Object> copy =
                    CollectionFactory.createApproximateCollection(children, children.size());
            copy.addAll(visited);
            return copy;
        }
        return value;
    }

    private static List<@Nullable Object> visitAll(Collection<?> children, UnaryOperator<Object> visit) {
        List<@Nullable Object> visited = new ArrayList<>(children.size());
        children.forEach(child -> visited.add(child == null ? null : visit.apply(child)));
        return visited;
    }

    private static boolean same(Collection<?> children, List<@Nullable Object> visited) {
        Iterator<@Nullable Object> next = visited.iterator();
        return children.stream().allMatch(child -> child == next.next());
    }
}

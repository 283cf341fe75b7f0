package io.github.snowflakeid.persistence.internal.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One search for the members that a series fills, in an entity and its children. */
final class SeriesSearch {

    private final Function<Class<?>, EntityPlan> plans;
    private final KeySources sources;
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>(4));
    private final List<SeriesMember> found = new ArrayList<>();

    SeriesSearch(Function<Class<?>, EntityPlan> plans, KeySources sources) {
        this.plans = plans;
        this.sources = sources;
    }

    List<SeriesMember> from(Object entity) {
        visit(entity, List.of(), true);
        return found;
    }

    /** An object is identified by its key. One with no key is identified by its parent, unless a container holds it. */
    private void visit(Object owner, @Nullable List<Object> byParent, boolean isInRoot) {
        EntityPlan plan = plans.apply(owner.getClass());
        boolean isFirstVisit = seen.add(owner);
        Object key = plan.keyOf(owner);
        List<Object> place = key == null ? byParent : List.of(owner.getClass(), key);
        for (EntityPlan.Target target : plan.targets()) {
            if (sources.isSeries(target.type())) {
                Attribute member = target.attribute();
                found.add(new SeriesMember(
                        target.type(), owner, member.name(), member.get(owner), below(place, member), isInRoot));
            }
        }
        if (!isFirstVisit) {
            return;
        }
        for (EntityPlan.Link link : plan.links()) {
            Object child = link.attribute().get(owner);
            if (child != null) {
                visit(child, below(place, link.attribute()), isInRoot && (link.isEmbedded() || link.isKey()));
            }
        }
        Containers.map(owner, child -> {
            visit(child, null, false);
            return child;
        });
    }

    private static @Nullable List<Object> below(@Nullable List<Object> place, Attribute attribute) {
        return place == null
                ? null
                : Stream.concat(place.stream(), Stream.of(attribute.name())).toList();
    }
}

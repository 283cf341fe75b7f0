package io.github.snowflakeid.persistence.internal.springdata;

import io.github.snowflakeid.persistence.internal.model.KeyFiller;
import io.github.snowflakeid.persistence.internal.model.KeyType;
import io.github.snowflakeid.persistence.internal.model.SeriesMember;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jdbc.core.convert.DataAccessStrategy;

/**
 * Compares an aggregate's numbers with the stored ones. Spring Data JDBC writes every column and inserts every child
 * again, so only the stored aggregate tells a number that is kept from one that is made up.
 */
final class DataJdbcSeries {

    private final KeyFiller filler;
    private final Supplier<@Nullable DataAccessStrategy> database;

    DataJdbcSeries(KeyFiller filler, Supplier<@Nullable DataAccessStrategy> database) {
        this.filler = filler;
        this.database = database;
    }

    /** Returns the stored numbers that the aggregate lacks or has changed, and refuses any that it has no right to. */
    Map<Object, Map<String, Object>> numbersToKeep(Object aggregate) {
        List<SeriesMember> members = filler.seriesIn(aggregate);
        if (members.isEmpty() && !filler.declaresSeries(aggregate.getClass())) {
            return Map.of();
        }
        Map<List<Object>, SeriesMember> byPlace = new HashMap<>();
        Map<List<@Nullable Object>, SeriesMember> unclaimed = new HashMap<>();
        for (SeriesMember stored : storedMembersOf(aggregate)) {
            if (stored.place() != null) {
                byPlace.put(stored.place(), stored);
            }
            if (stored.isSet()) {
                unclaimed.put(numberOf(stored), stored);
            }
        }
        IdentityHashMap<Object, Map<String, Object>> kept = new IdentityHashMap<>();
        List<SeriesMember> presets = new ArrayList<>();
        for (SeriesMember member : members) {
            SeriesMember stored = byPlace.remove(member.place());
            if (stored != null) {
                unclaimed.remove(numberOf(stored));
                if (member.type().keeps(stored.value(), member.value())) {
                    kept.computeIfAbsent(member.owner(), owner -> new HashMap<>())
                            .put(member.name(), Objects.requireNonNull(stored.value()));
                }
            } else if (member.isSet()) {
                presets.add(member);
            }
        }
        for (SeriesMember member : presets) {
            if (unclaimed.remove(numberOf(member)) == null) {
                filler.ledger().admit(member.type(), member.value(), member.owner());
            }
        }
        unclaimed.values().forEach(this::drop);
        return kept;
    }

    /** From Spring Data 4, an update of a row that is not there passes without an error. */
    void beforeUpdate(Object aggregate) {
        for (SeriesMember member : filler.seriesIn(aggregate)) {
            if (member.isInRoot() && filler.ledger().isPending(member.type(), member.value())) {
                throw member.type()
                        .misuse(
                                "has a new number, but its entity is updated and not inserted",
                                "Call insert, or let the entity count as new.");
            }
        }
    }

    private void drop(SeriesMember stored) {
        if (stored.isInRoot()) {
            throw stored.type()
                    .misuse(
                            "is in an embedded object that is null, so the update would erase its number",
                            "Load the aggregate, and change that.");
        }
        filler.ledger().deleted(stored.type(), stored.value());
    }

    private List<SeriesMember> storedMembersOf(Object aggregate) {
        Object key = filler.keyOf(aggregate);
        if (key == null) {
            return List.of();
        }
        DataAccessStrategy access = database.get();
        if (access == null) {
            throw KeyType.misuse(
                    "a member of " + aggregate.getClass().getName(),
                    "names a series, but no single DataAccessStrategy bean can read its stored number",
                    "Mark the one of its database @Primary, or remove the annotation and call the series yourself.");
        }
        Object stored = access.findById(key, aggregate.getClass());
        return stored == null ? List.of() : filler.seriesIn(stored);
    }

    private static List<@Nullable Object> numberOf(SeriesMember member) {
        return Arrays.asList(member.type(), member.value());
    }
}

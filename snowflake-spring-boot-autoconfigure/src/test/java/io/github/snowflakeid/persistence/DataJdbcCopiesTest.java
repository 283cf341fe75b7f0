package io.github.snowflakeid.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.persistence.internal.model.KeySources;
import io.github.snowflakeid.persistence.internal.springdata.DataJdbcKeyCallback;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Transient;

/** Giving a key to an aggregate that is partly immutable must lose none of its data. */
class DataJdbcCopiesTest {

    static final class Line {
        @Id
        @SnowflakeId
        long id;

        @Override
        public boolean equals(Object other) {
            return other instanceof Line line && line.id == id;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(id);
        }
    }

    record Tag(@Id @SnowflakeId Long id, String name) {}

    static final class Order {
        @Id
        @SnowflakeId
        Long id;

        String note;
        final List<Line> lines;
        final Map<String, Line> named;
        final Set<Line> hashed;
        final Set<Tag> tags;

        Order(List<Line> lines, Map<String, Line> named, Set<Line> hashed, Set<Tag> tags) {
            this.lines = lines;
            this.named = named;
            this.hashed = hashed;
            this.tags = tags;
        }
    }

    static final class FinalKey {
        @Id
        @SnowflakeId
        final Long id;

        String note;

        @Transient
        final String link;

        FinalKey(Long id) {
            this.id = id;
            link = "/keys/" + id;
        }
    }

    @Test
    void mutableChildrenGetTheirKeysInPlace() {
        Order order = new Order(List.of(new Line()), Map.of("a", new Line()), Set.of(), Set.of(new Tag(9L, "kept")));

        assertThat(withKeys(order)).isSameAs(order);
        assertThat(List.of(order.id, order.lines.get(0).id, order.named.get("a").id))
                .containsExactlyInAnyOrder(1L, 2L, 3L);
    }

    @Test
    void aCopyForNewChildrenKeepsTheOtherPropertiesAndTheSetsWork() {
        Line line = new Line();
        Set<Tag> tags = new TreeSet<>(Comparator.comparing(Tag::name));
        tags.addAll(List.of(new Tag(null, "b"), new Tag(null, "a")));
        Order order = new Order(List.of(), Map.of(), new HashSet<>(Set.of(line)), tags);
        order.id = 77L;
        order.note = "fragile";

        Order saved = withKeys(order);

        assertThat(saved).extracting("id", "note").containsExactly(77L, "fragile");
        assertThat(saved.tags).allMatch(tag -> tag.id() > 0).map(Tag::name).containsExactly("a", "b");
        assertThat(line.id).isPositive().matches(id -> saved.hashed.contains(line));
    }

    @Test
    void aCopyForAFinalKeyKeepsTheOtherProperties() {
        FinalKey entity = new FinalKey(null);
        entity.note = "fragile";

        assertThat(withKeys(entity)).extracting("id", "note", "link").containsExactly(1L, "fragile", "/keys/1");
    }

    @SuppressWarnings("unchecked")
    private static <T> T withKeys(T aggregate) {
        return (T) new DataJdbcKeyCallback(KeySources.only(new AtomicLong()::incrementAndGet), () -> null)
                .onBeforeConvert(aggregate);
    }
}

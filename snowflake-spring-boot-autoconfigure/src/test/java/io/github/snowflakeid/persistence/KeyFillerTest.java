package io.github.snowflakeid.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.persistence.internal.model.KeyFiller;
import io.github.snowflakeid.persistence.internal.model.KeySources;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Reference;
import org.springframework.data.annotation.Transient;

class KeyFillerTest {

    private final AtomicLong issued = new AtomicLong();
    private final KeyFiller filler = new KeyFiller(KeySources.only(issued::incrementAndGet));

    abstract static class Base<T> {
        @SnowflakeId
        T id;
    }

    static final class Text extends Base<String> {}

    @Test
    void anInheritedGenericFieldTakesTheSubclassesType() {
        filler.check(Base.class);

        assertThat(filler.fill(new Text(), false).id).isEqualTo("1");
    }

    static final class Getters {
        private long code;
        private Long hidden;

        @Id
        @SnowflakeId
        long getCode() {
            return code;
        }

        @SnowflakeId
        Long getReference() {
            return hidden;
        }

        void setReference(Long reference) {
            hidden = reference;
        }
    }

    @Test
    void annotatedGettersAreFilledThroughTheFieldOrTheSetter() {
        assertThat(filler.fill(new Getters(), true))
                .extracting("code", "hidden")
                .containsExactly(1L, 2L);
    }

    record Invoice(
            @Id @SnowflakeId Long number, @SnowflakeId Long id) {}

    @Test
    void aMemberThatIsNoKeyIsFilledOnInsertOrWithTheKeyAndOnlyIfUnset() {
        assertThat(filler.fill(new Invoice(7L, null), false)).isEqualTo(new Invoice(7L, null));
        assertThat(filler.fill(new Invoice(null, null), false)).isEqualTo(new Invoice(1L, 2L));
        assertThat(filler.fill(new Invoice(7L, null), true)).isEqualTo(new Invoice(7L, 3L));
        Invoice complete = new Invoice(7L, 8L);
        assertThat(filler.fill(complete, true)).isSameAs(complete);
    }

    /** Has the shape of a Kotlin data class with a property in its body. */
    static final class Data {
        @SnowflakeId
        private final long id;

        private final List<String> body = new ArrayList<>();

        Data(long id) {
            this.id = id;
        }
    }

    @Test
    void aClassWithAFinalKeyIsCopiedWithEveryField() {
        Data original = new Data(0);
        original.body.add("kept");

        Data copy = filler.fill(original, true);

        assertThat(original.id).isZero();
        assertThat(copy.id).isEqualTo(1);
        assertThat(copy.body).containsExactly("kept");
    }

    interface Part {}

    record Leaf(@SnowflakeId Long id) implements Part {}

    @SuppressWarnings("ArrayRecordComponent")
    record Tree(Part one, Part[] array, Map<String, List<Part>> nested) {}

    @Test
    void childrenAreFoundByTheirRunTimeClassAndEachListingGetsAKey() {
        Leaf leaf = new Leaf(null);

        Tree tree = filler.fill(new Tree(leaf, new Part[] {leaf, null}, Map.of("a", Arrays.asList(null, leaf))), false);

        assertThat(filler.hasMembers(Tree.class)).isTrue();
        assertThat(tree.one()).isEqualTo(new Leaf(1L));
        assertThat(tree.array()).containsExactly(new Leaf(2L), null);
        assertThat(tree.nested().get("a")).containsExactly(null, new Leaf(3L));
    }

    record Key(String tenant, @SnowflakeId Long number) {}

    record Keyed(@Id Key key) {}

    @Test
    void aPartOfACompositeKeyIsAKey() {
        assertThat(filler.fill(new Keyed(new Key("a", null)), false).key()).isEqualTo(new Key("a", 1L));
    }

    @Test
    void aMissingCompositeKeyIsRefused() {
        assertThatThrownBy(() -> filler.fill(new Keyed(null), true)).hasMessageContaining("which is null");
    }

    static final class Node {
        @SnowflakeId
        Long id;

        final List<Node> neighbours = new ArrayList<>();
    }

    @Test
    void eachObjectOfACycleIsFilledOnce() {
        List<Node> nodes = List.of(new Node(), new Node(), new Node());
        nodes.forEach(node -> node.neighbours.addAll(nodes));

        assertThat(filler.fill(nodes.get(0), true)).isSameAs(nodes.get(0));
        assertThat(nodes).map(node -> node.id).containsExactly(1L, 2L, 3L);
    }

    static final class Referring {
        static Node shared = new Node();

        @Reference
        Node other = new Node();

        @Transient
        Node unsaved = new Node();

        transient Node cached = new Node();
        List<String> names = List.of("a");
    }

    @Test
    void otherAggregatesAreLeftAlone() {
        filler.fill(new Referring(), true);

        assertThat(issued).hasValue(0);
        assertThat(filler.hasMembers(Referring.class)).isFalse();
    }

    record Queued(ArrayDeque<Leaf> leaves) {}

    @Test
    void aContainerThatCannotBeRebuiltIsRefusedByName() {
        Queued queued = new Queued(new ArrayDeque<>(List.of(new Leaf(null))));

        assertThatThrownBy(() -> filler.fill(queued, true)).hasMessageContaining("Queued.leaves");
    }

    record Narrow(@SnowflakeId Integer id) {}

    record NarrowChild(Map<String, Narrow[]> children) {}

    record Named(@SnowflakeId(generator = "other") Long id) {}

    static final class Static {
        @SnowflakeId
        static Long id;
    }

    static final class Computed {
        @SnowflakeId
        Long getId() {
            return null;
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Narrow.class, NarrowChild.class, Named.class, Static.class, Computed.class})
    void misuseIsRefused(Class<?> entity) {
        assertThatThrownBy(() -> filler.check(entity))
                .hasMessageContaining("@SnowflakeId on " + getClass().getName());
    }
}

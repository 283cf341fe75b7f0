package io.github.snowflakeid.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.MappedSuperclass;
import jakarta.validation.constraints.NotNull;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.function.Executable;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.mapping.Embedded;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * The one table of cases for columns that are no key. Each layer names its ways to save, and every case runs on every
 * way. The rows, read past the layer, must hold exactly the values that were drawn or preset.
 */
final class ColumnCases {

    /** The constraint stands in for validation in a layer that has none. */
    static final String SCHEMA =
            "create table parcel (id bigint primary key, reference bigint not null, text varchar(9), barcode bigint, seal bigint, note varchar(9))";

    private static final long PRESET = 7;

    private static final List<Case> CASES = List.of(
            new Case("plain", 1, row -> {}, row -> {}),
            new Case("batched", 3, row -> {}, row -> {}),
            new Case("preset", 1, row -> row.reference = PRESET, row -> {}),
            new Case("changed afterwards", 3, row -> {}, row -> row.text = "changed"),
            new Case("set afterwards", 1, row -> {}, row -> row.reference = PRESET),
            new Case("nested in null", 1, nested(row -> row.label = null), row -> {}),
            new Case("nested and preset", 1, nested(row -> row.label.barcode = PRESET), row -> {}),
            new Case("nested and changed afterwards", 1, row -> {}, nested(row -> row.label.note = "changed")));

    private final AtomicLong last = new AtomicLong(1000);
    private final List<Long> drawn = new CopyOnWriteArrayList<>();
    private final List<Executable> checks = new ArrayList<>();

    private record Case(String name, int rows, Consumer<Row> before, Consumer<Row> afterwards) {}

    /** Saves the new rows, hands each saved object to the change, and stores that in the same unit of work. */
    interface Way extends BiConsumer<List<Row>, Consumer<Row>> {}

    /** Reads and empties the table with plain SQL or the driver. Only Hibernate creates an embeddable that is null. */
    record Layer(
            Supplier<Row> newRow,
            boolean createsEmbeddables,
            Supplier<List<Map<String, Object>>> rows,
            Runnable empty) {
        static Layer sql(Supplier<Row> newRow, boolean createsEmbeddables, JdbcTemplate sql) {
            return new Layer(
                    newRow,
                    createsEmbeddables,
                    () -> sql.queryForList("select * from parcel"),
                    () -> sql.update("delete from parcel"));
        }
    }

    @MappedSuperclass
    @Table("parcel")
    static class Row {
        @Id
        @jakarta.persistence.Id
        @SnowflakeId
        Long id;

        @NotNull
        @SnowflakeId
        Long reference;

        String text = "new";
    }

    @Entity(name = "parcel")
    @Table("PARCEL")
    static class Parcel extends Row {
        @Embedded.Empty
        @jakarta.persistence.Embedded
        Label label = new Label();
    }

    @Embeddable
    static class Label {
        @SnowflakeId
        Long barcode;

        String note;

        @Embedded.Empty
        @jakarta.persistence.Embedded
        Seal inner = new Seal();
    }

    @Embeddable
    static class Seal {
        @SnowflakeId
        long seal;
    }

    ApplicationContextRunner runner() {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(SnowflakeAutoConfiguration.class))
                .withBean(IdGenerator.class, () -> () -> {
                    long id = last.incrementAndGet();
                    drawn.add(id);
                    return id;
                });
    }

    /** For a layer that tracks no changes, and so needs a second call to store one. */
    static Way then(Consumer<List<Row>> insert, Consumer<Row> update) {
        return (rows, change) -> {
            insert.accept(rows);
            rows.forEach(change.andThen(update));
        };
    }

    ColumnCases fills(Layer layer, String name, Way way) {
        for (Case each : CASES) {
            checks.add(() -> assertAll(name + ", " + each.name(), () -> run(layer, way, each)));
        }
        return this;
    }

    /** The way cannot tell a new row from an old one. It must refuse an unset column, and store one that is set. */
    ColumnCases refuses(Layer layer, String name, Consumer<Row> way) {
        checks.add(() -> assertAll(name, () -> {
            reset(layer);
            Row row = layer.newRow().get();
            row.id = 1L;
            assertThatThrownBy(() -> way.accept(row)).hasStackTraceContaining("is unset in");
            assertThat(layer.rows().get()).isEmpty();

            row.reference = PRESET;
            nested(parcel -> parcel.label.barcode = parcel.label.inner.seal = PRESET)
                    .accept(row);
            way.accept(row);
            assertThat(layer.rows().get())
                    .singleElement()
                    .satisfies(stored -> assertThat(stored.get("reference")).isEqualTo(PRESET));
            assertThat(drawn).isEmpty();
        }));
        return this;
    }

    void verify() {
        assertAll(checks);
    }

    private void run(Layer layer, Way way, Case each) {
        reset(layer);
        List<Row> rows = Stream.generate(layer.newRow()).limit(each.rows()).toList();
        rows.forEach(each.before());
        if (rows.get(0) instanceof Parcel parcel && parcel.label == null && !layer.createsEmbeddables()) {
            return;
        }
        List<Long> presets = rows.stream()
                .flatMap(row -> idsOf(row).stream())
                .filter(id -> id != null && id != 0)
                .toList();
        List<Long> seen = new ArrayList<>();
        List<List<@Nullable Object>> expected = new ArrayList<>();

        way.accept(rows, saved -> {
            seen.addAll(idsOf(saved));
            each.afterwards().accept(saved);
            List<@Nullable Object> columns = new ArrayList<>(idsOf(saved));
            columns.add(saved.text);
            nested(parcel -> columns.add(parcel.label.note)).accept(saved);
            expected.add(columns);
        });

        assertThat(seen)
                .as("values right after the save")
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(drawn.stream(), presets.stream()).toList());
        List<String> names = rows.get(0) instanceof Parcel
                ? List.of("id", "reference", "barcode", "seal", "text", "note")
                : List.of("id", "reference", "text");
        List<List<@Nullable Object>> stored = layer.rows().get().stream()
                .map(row -> names.stream().<@Nullable Object>map(row::get).toList())
                .toList();
        assertThat(stored).hasSize(each.rows()).containsExactlyInAnyOrderElementsOf(expected);
    }

    private void reset(Layer layer) {
        layer.empty().run();
        drawn.clear();
    }

    private static List<Long> idsOf(Row row) {
        List<Long> ids = new ArrayList<>();
        ids.add(row.id);
        ids.add(row.reference);
        if (row instanceof Parcel parcel && parcel.label != null) {
            ids.add(parcel.label.barcode);
            ids.add(parcel.label.inner.seal);
        }
        return ids;
    }

    private static Consumer<Row> nested(Consumer<Parcel> step) {
        return row -> {
            if (row instanceof Parcel parcel) {
                step.accept(parcel);
            }
        };
    }
}

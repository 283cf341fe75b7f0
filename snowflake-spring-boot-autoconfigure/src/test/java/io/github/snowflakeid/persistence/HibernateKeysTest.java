package io.github.snowflakeid.persistence;

import static io.github.snowflakeid.persistence.OurIds.isOurs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.IdFormat;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import jakarta.annotation.PreDestroy;
import jakarta.persistence.AttributeOverride;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.Transient;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.UpdateTimestamp;
import org.hibernate.stat.Statistics;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

/** Uses only API that every supported Boot line has: the consumer matrix runs this same file on each. */
class HibernateKeysTest {

    private ApplicationContextRunner runner;

    @BeforeEach
    void setUp(@TempDir Path directory) {
        runner = new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(SnowflakeAutoConfiguration.class))
                .withPropertyValues("snowflake.worker-id=7", "snowflake.state-directory=" + directory);
    }

    @Test
    void everyKeyTypeGetsAnIdFromTheContextsBean() {
        with(Boxed.class, Primitive.class, Decimal.class, Base32.class, ByGetter.class)
                .run(context -> assertThat(List.of(
                                save(context, new Boxed()).id,
                                save(context, new Primitive()).id,
                                Long.parseLong(save(context, new Decimal()).id),
                                IdFormat.BASE32.parse(save(context, new Base32()).id),
                                save(context, new ByGetter()).getId()))
                        .isSorted()
                        .allMatch(OurIds::isOurs));
    }

    @Test
    void aGenericSuperclassTakesItsTypeFromEachEntity() {
        with(GenericLong.class, GenericString.class).run(context -> {
            assertThat(save(context, new GenericLong()).id).matches(OurIds::isOurs);
            assertThat(save(context, new GenericString()).id).matches(id -> isOurs(Long.parseLong(id)));
        });
    }

    @Test
    void aTypedIdIsFilledAndFindsItsRow() {
        with(Typed.class, TypedLine.class).run(context -> {
            Typed saved = save(context, new Typed());
            Typed merged = inTransaction(context, manager -> manager.merge(new Typed()));
            TypedLine line = new TypedLine();
            line.owner = saved;
            save(context, line);

            List<?> stored = inTransaction(
                    context,
                    manager -> manager.createNativeQuery(
                                    "SELECT id FROM Typed UNION ALL SELECT owner_id FROM TypedLine ORDER BY 1")
                            .getResultList());
            assertThat(stored).isEqualTo(List.of(saved.id.value(), saved.id.value(), merged.id.value()));
            assertThat(saved.id.value()).matches(OurIds::isOurs);
            assertThat(inTransaction(context, manager -> manager.find(TypedLine.class, line.id)).owner.id)
                    .isEqualTo(saved.id);
        });
    }

    @Test
    void partsOfCompositeKeysAreGenerated() {
        with(WithIdClass.class, WithEmbeddedId.class).run(context -> {
            assertThat(save(context, new WithIdClass()).id).matches(OurIds::isOurs);
            Key key = save(context, new WithEmbeddedId()).key;
            assertThat(key.id).matches(OurIds::isOurs);
            assertThat(key.tenant).isEqualTo("acme");
        });
    }

    @Test
    void anImportedKeyIsKeptOnlyWithAllowAssigned() {
        with(Imported.class, Boxed.class).run(context -> {
            Imported persisted = new Imported();
            persisted.id = 1;
            Imported merged = new Imported();
            merged.id = 2;
            Boxed strict = new Boxed();
            strict.id = 1L;

            assertThat(save(context, persisted).id).isEqualTo(1);
            assertThat(inTransaction(context, manager -> manager.merge(merged)).id)
                    .isEqualTo(2);
            assertThat(save(context, new Imported()).id).matches(OurIds::isOurs);
            assertThatThrownBy(() -> save(context, strict)).hasMessageContaining("etached entity");
        });
    }

    @Test
    void aPresetPartOfACompositeKeyIsReplacedUnlessAllowAssigned() {
        with(WithIdClass.class, WithEmbeddedId.class, ImportedPart.class).run(context -> {
            WithIdClass idClass = new WithIdClass();
            idClass.id = 1L;
            WithEmbeddedId embedded = new WithEmbeddedId();
            embedded.key.id = 1L;
            ImportedPart imported = new ImportedPart();
            imported.id = 1L;

            assertThat(save(context, idClass).id).matches(OurIds::isOurs);
            assertThat(save(context, embedded).key.id).matches(OurIds::isOurs);
            assertThat(save(context, imported).id).isEqualTo(1);
            assertThat(save(context, new ImportedPart()).id).matches(OurIds::isOurs);
        });
    }

    @Test
    void anUpdateFillsNoColumn() {
        with(NotAKey.class).run(context -> {
            NotAKey saved = save(context, new NotAKey());
            saved.reference = null;
            saved.parcel.tracking = null;
            inTransaction(context, manager -> manager.merge(saved));

            NotAKey stored = reload(context, saved);
            assertThat(stored.reference).isNull();
            assertThat(stored.parcel.tracking).isNull();
            assertThat(stored.code).isEqualTo(saved.code);
            assertThat(IdFormat.BASE32.parse(stored.code)).matches(OurIds::isOurs);
        });
    }

    private static NotAKey reload(BeanFactory context, NotAKey saved) {
        return inTransaction(context, manager -> manager.find(NotAKey.class, saved.id));
    }

    @Test
    void insertsAreBatched() {
        with(Boxed.class).run(context -> {
            Statistics statistics = context.getBean(EntityManagerFactory.class)
                    .unwrap(SessionFactory.class)
                    .getStatistics();
            statistics.clear();
            inTransaction(context, manager -> {
                IntStream.range(0, 100).forEach(i -> manager.persist(new Boxed()));
                return null;
            });
            assertThat(statistics.getEntityInsertCount()).isEqualTo(100);
            assertThat(statistics.getPrepareStatementCount()).isLessThanOrEqualTo(2);
        });
    }

    @Test
    void twoContextsEachUseTheirOwnGenerator() {
        with(Boxed.class)
                .run(first -> with(Boxed.class)
                        .withBean(IdGenerator.class, () -> () -> 99L)
                        .run(second -> {
                            assertThat(save(second, new Boxed()).id).isEqualTo(99);
                            assertThat(save(first, new Boxed()).id).matches(OurIds::isOurs);
                        }));
    }

    @Test
    void aBeanCreatedBeforeTheGeneratorCanSaveInPreDestroy() {
        AtomicLong saved = new AtomicLong();
        with(Boxed.class)
                .withBean(SavesLast.class, saved)
                .run(context -> assertThat(saved).hasValue(0));
        assertThat(saved.get()).matches(OurIds::isOurs);
    }

    @Test
    void withNoGeneratorSavingSaysWhatToDo() {
        with(Boxed.class)
                .withPropertyValues("snowflake.enabled=false")
                .run(context -> assertThatThrownBy(() -> save(context, new Boxed()))
                        .hasMessageContaining("snowflake.id-generator"));
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                IntegerKey.class,
                GenericInteger.class,
                Base62.class,
                IntegerColumn.class,
                NotInserted.class,
                NotMapped.class,
                OnTheWrongSide.class,
                InElements.class,
                InRecord.class
            })
    void misuseStopsStartUp(Class<?> entity) {
        with(entity)
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll("@SnowflakeId on", "Fix:"));
    }

    private ApplicationContextRunner with(Class<?>... entities) {
        return runner.withBean(LocalContainerEntityManagerFactoryBean.class, () -> {
            LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
            factory.setDataSource(
                    new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1"));
            factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
            factory.setManagedTypes(PersistenceManagedTypes.of(
                    Stream.of(entities).map(Class::getName).toArray(String[]::new)));
            factory.setJpaPropertyMap(Map.of(
                    "hibernate.hbm2ddl.auto",
                    "create-only",
                    "hibernate.jdbc.batch_size",
                    50,
                    "hibernate.generate_statistics",
                    true));
            return factory;
        });
    }

    private static <T> T save(BeanFactory context, T entity) {
        return save(context.getBean(EntityManagerFactory.class), entity);
    }

    private static <T> T save(EntityManagerFactory factory, T entity) {
        factory.unwrap(SessionFactory.class).inTransaction(session -> session.persist(entity));
        return entity;
    }

    private static <T> T inTransaction(BeanFactory context, Function<EntityManager, T> work) {
        return context.getBean(EntityManagerFactory.class)
                .unwrap(SessionFactory.class)
                .fromTransaction(work::apply);
    }

    static class SavesLast {
        private final AtomicLong saved;

        @Autowired
        EntityManagerFactory factory;

        SavesLast(AtomicLong saved) {
            this.saved = saved;
        }

        @PreDestroy
        void farewell() {
            saved.set(save(factory, new Boxed()).id);
        }
    }

    record TypedId(long value) {}

    @Entity(name = "Typed")
    static class Typed {
        @EmbeddedId
        @SnowflakeId
        @AttributeOverride(name = "value", column = @Column(name = "id"))
        TypedId id;
    }

    record LineId(Long id) {}

    @Entity(name = "TypedLine")
    static class TypedLine {
        @EmbeddedId
        @SnowflakeId
        LineId id;

        @ManyToOne
        Typed owner;
    }

    @Entity(name = "Boxed")
    static class Boxed {
        @Id
        @SnowflakeId
        Long id;
    }

    @Entity(name = "Primitive")
    static class Primitive {
        @Id
        @SnowflakeId
        long id;
    }

    @Entity(name = "DecimalKey")
    static class Decimal {
        @Id
        @SnowflakeId
        String id;
    }

    @Entity(name = "Base32")
    static class Base32 {
        @Id
        @SnowflakeId(format = IdFormat.BASE32)
        String id;
    }

    @Entity(name = "Base62")
    static class Base62 {
        @Id
        @SnowflakeId(format = IdFormat.BASE62)
        String id;
    }

    @Entity(name = "Imported")
    static class Imported {
        @Id
        @SnowflakeId(allowAssigned = true)
        long id;
    }

    @Entity(name = "IntegerKey")
    static class IntegerKey {
        @Id
        @SnowflakeId
        Integer id;
    }

    @Entity(name = "NotAKey")
    static class NotAKey {
        @Id
        @SnowflakeId
        Long id;

        @SnowflakeId
        Long reference;

        @SnowflakeId(format = IdFormat.BASE32)
        String code;

        @Embedded
        Parcel parcel = new Parcel();
    }

    @Embeddable
    static class Parcel {
        @SnowflakeId
        Long tracking;

        @UpdateTimestamp
        Instant changed;
    }

    @Embeddable
    static class Label {
        @SnowflakeId
        long barcode;
    }

    @Embeddable
    record Stamp(@SnowflakeId Long serial) {}

    @Entity(name = "ImportedPart")
    @IdClass(Pair.class)
    static class ImportedPart {
        @Id
        String tenant = "acme";

        @Id
        @SnowflakeId(allowAssigned = true)
        Long id;
    }

    @Entity(name = "IntegerColumn")
    static class IntegerColumn {
        @Id
        Long pk;

        @SnowflakeId
        Integer reference;
    }

    @Entity(name = "NotInserted")
    static class NotInserted {
        @Id
        Long pk;

        @SnowflakeId
        @Column(insertable = false)
        Long reference;
    }

    @Entity(name = "NotMapped")
    static class NotMapped {
        @Id
        Long pk;

        @SnowflakeId
        @Transient
        Long reference;
    }

    @Entity(name = "OnTheWrongSide")
    static class OnTheWrongSide {
        @Id
        Long pk;

        Long reference;

        @SnowflakeId
        Long getReference() {
            return reference;
        }
    }

    @Entity(name = "InElements")
    static class InElements {
        @Id
        Long pk;

        @ElementCollection
        List<Label> labels;
    }

    @Entity(name = "InRecord")
    static class InRecord {
        @Id
        Long pk;

        @Embedded
        Stamp stamp;
    }

    @Entity(name = "ByGetter")
    static class ByGetter {
        private Long id;

        @Id
        @SnowflakeId
        Long getId() {
            return id;
        }

        void setId(Long id) {
            this.id = id;
        }
    }

    @MappedSuperclass
    abstract static class Base<T extends Serializable> {
        @Id
        @SnowflakeId
        T id;
    }

    @Entity(name = "GenericLong")
    static class GenericLong extends Base<Long> {}

    @Entity(name = "GenericString")
    static class GenericString extends Base<String> {}

    @Entity(name = "GenericInteger")
    static class GenericInteger extends Base<Integer> {}

    record Pair(String tenant, Long id) implements Serializable {}

    @Entity(name = "WithIdClass")
    @IdClass(Pair.class)
    static class WithIdClass {
        @Id
        String tenant = "acme";

        @Id
        @SnowflakeId
        Long id;
    }

    @Embeddable
    static class Key implements Serializable {
        String tenant = "acme";

        @SnowflakeId
        Long id;
    }

    @Entity(name = "WithEmbeddedId")
    static class WithEmbeddedId {
        @EmbeddedId
        Key key = new Key();
    }
}

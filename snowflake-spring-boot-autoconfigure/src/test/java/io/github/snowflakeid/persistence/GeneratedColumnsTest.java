package io.github.snowflakeid.persistence;

import static io.github.snowflakeid.persistence.ColumnCases.then;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.baomidou.mybatisplus.core.MybatisConfiguration;
import com.baomidou.mybatisplus.core.MybatisSqlSessionFactoryBuilder;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.persistence.ColumnCases.Layer;
import io.github.snowflakeid.persistence.ColumnCases.Parcel;
import io.github.snowflakeid.persistence.ColumnCases.Row;
import io.github.snowflakeid.persistence.ColumnCases.Way;
import io.github.snowflakeid.persistence.internal.hibernate.HibernateKeyCheck;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.PrePersist;
import jakarta.validation.constraints.NotNull;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.NaturalId;
import org.hibernate.boot.MetadataSources;
import org.hibernate.boot.registry.BootstrapServiceRegistryBuilder;
import org.hibernate.boot.registry.StandardServiceRegistry;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.boot.registry.classloading.internal.ClassLoaderServiceImpl;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.event.internal.DefaultPersistEventListener;
import org.hibernate.event.service.spi.EventListenerGroup;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.PersistEventListener;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.data.jdbc.repository.config.AbstractJdbcConfiguration;
import org.springframework.data.jpa.repository.support.SimpleJpaRepository;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Runs {@link ColumnCases} on the layers that need no server. The tests of R2DBC and MongoDB run it on theirs. */
class GeneratedColumnsTest {

    private static final AtomicLong VANS = new AtomicLong();

    private final ColumnCases cases = new ColumnCases();
    private final EmbeddedDatabase database = new EmbeddedDatabaseBuilder()
            .setType(EmbeddedDatabaseType.H2)
            .generateUniqueName(true)
            .build();
    private final JdbcTemplate sql = new JdbcTemplate(database);

    @AfterEach
    void stop() {
        database.shutdown();
    }

    @Test
    void hibernate() {
        sql.execute(ColumnCases.SCHEMA
                + "; create table van (id bigint); create table cargo (van_id bigint, parcels_id bigint)");
        jpa("none", Parcel.class, Van.class).run(context -> {
            SessionFactory factory = context.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class);
            Layer layer = Layer.sql(Parcel::new, true, sql);
            Map<String, BiFunction<Session, List<Parcel>, List<Parcel>>> ways = Map.of(
                    "persist",
                            (session, rows) -> {
                                rows.forEach(session::persist);
                                return rows;
                            },
                    "merge",
                            (session, rows) -> rows.stream().map(session::merge).toList(),
                    "repository",
                            (session, rows) ->
                                    new SimpleJpaRepository<Parcel, Long>(Parcel.class, session).saveAll(rows),
                    "cascade of persist",
                            (session, rows) -> {
                                session.persist(Van.of(rows));
                                return rows;
                            },
                    "cascade of merge", (session, rows) -> session.merge(Van.of(rows)).parcels,
                    "cascade of a merge that updates",
                            (session, rows) -> {
                                Van van = Van.of(List.of());
                                session.persist(van);
                                session.flush();
                                session.clear();
                                van.parcels = new ArrayList<>(rows);
                                return session.merge(van).parcels;
                            },
                    "cascade at a flush",
                            (session, rows) -> {
                                Van van = Van.of(List.of());
                                session.persist(van);
                                van.parcels.addAll(rows);
                                session.flush();
                                return rows;
                            });
            ways.forEach((name, way) -> cases.fills(
                    layer,
                    name,
                    (rows, change) -> factory.inTransaction(session -> way.apply(
                                    session,
                                    rows.stream().map(Parcel.class::cast).toList())
                            .forEach(change))));
            cases.fills(
                            layer,
                            "stateless insert",
                            (rows, change) -> factory.inStatelessTransaction(
                                    session -> then(all -> all.forEach(session::insert), session::update)
                                            .accept(rows, change)))
                    .refuses(
                            layer,
                            "stateless upsert",
                            row -> factory.inStatelessTransaction(session -> session.upsert(row)))
                    .verify();
        });
    }

    @Test
    void springDataJdbc() {
        sql.execute(ColumnCases.SCHEMA);
        cases.runner()
                .withBean(NamedParameterJdbcTemplate.class, () -> new NamedParameterJdbcTemplate(sql))
                .withUserConfiguration(Mapping.class)
                .run(context -> {
                    JdbcAggregateTemplate template = context.getBean(JdbcAggregateTemplate.class);
                    Layer layer = Layer.sql(Parcel::new, false, sql);
                    cases.fills(layer, "save", then(rows -> rows.forEach(template::save), template::save))
                            .fills(layer, "saveAll", then(template::saveAll, template::save))
                            .fills(layer, "insert", then(rows -> rows.forEach(template::insert), template::update))
                            .fills(layer, "insertAll", then(template::insertAll, template::update));
                    Method method =
                            ClassUtils.getMethodIfAvailable(JdbcAggregateTemplate.class, "upsert", Object.class);
                    if (method != null) {
                        Consumer<Row> upsert = row -> ReflectionUtils.invokeMethod(method, template, row);
                        cases.fills(layer, "upsert with no key", then(rows -> rows.forEach(upsert), upsert))
                                .refuses(layer, "upsert with a key", upsert);
                    }
                    cases.verify();
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void mybatis(boolean plus) {
        sql.execute(ColumnCases.SCHEMA);
        org.apache.ibatis.session.Configuration configuration =
                plus ? new MybatisConfiguration() : new org.apache.ibatis.session.Configuration();
        configuration.setEnvironment(new Environment("test", new JdbcTransactionFactory(), database));
        configuration.addMapper(Parcels.class);
        SqlSessionFactoryBuilder builder =
                plus ? new MybatisSqlSessionFactoryBuilder() : new SqlSessionFactoryBuilder();
        cases.runner()
                .withBean(SqlSessionFactory.class, () -> builder.build(configuration))
                .run(context -> {
                    for (ExecutorType executor : ExecutorType.values()) {
                        Way way = (rows, change) -> {
                            try (SqlSession session =
                                    context.getBean(SqlSessionFactory.class).openSession(executor)) {
                                Parcels parcels = session.getMapper(Parcels.class);
                                then(all -> all.forEach(parcels::insert), parcels::update)
                                        .accept(rows, change);
                                session.commit();
                            }
                        };
                        cases.fills(Layer.sql(Parcel::new, false, sql), executor.name(), way);
                    }
                    cases.verify();
                });
    }

    @Test
    void aNaturalIdIsFilledBesideAKeyFromTheDatabaseUnlessPrePersistSetsIt() {
        jpa("create-only", Invoice.class).run(context -> {
            SessionFactory factory = context.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class);
            factory.inTransaction(session -> {
                Invoice imported = new Invoice();
                imported.text = "imported";
                session.persist(imported);
                Invoice invoice = session.merge(new Invoice());
                invoice.text = "changed";
                session.flush();
                assertThat(session.bySimpleNaturalId(Invoice.class).load(1001L)).isSameAs(invoice);
            });
            assertThat(sql.queryForList("select concat(text, number) from invoice order by id", String.class))
                    .containsExactly("imported7", "changed1001");
        });
    }

    @Test
    void aSaveThatPassesOurHookIsRefused() {
        jpa("create-only", Invoice.class).run(context -> {
            SessionFactoryImplementor factory =
                    context.getBean(EntityManagerFactory.class).unwrap(SessionFactoryImplementor.class);
            EventListenerGroup<PersistEventListener> listeners =
                    factory.getEventEngine().getListenerRegistry().getEventListenerGroup(EventType.PERSIST);
            listeners.clearListeners();
            listeners.appendListener(new DefaultPersistEventListener());

            assertThatThrownBy(() -> factory.inTransaction(session -> session.persist(new Invoice())))
                    .hasMessageContaining("without being filled");
        });
    }

    @Test
    void withoutTheIntegratorAnInsertIsRefused() {
        ClassLoaderServiceImpl services = new ClassLoaderServiceImpl() {
            @Override
            public <S> Collection<S> loadJavaServices(Class<S> contract) {
                return super.loadJavaServices(contract).stream()
                        .filter(service -> !(service instanceof HibernateKeyCheck))
                        .toList();
            }
        };
        StandardServiceRegistry registry = new StandardServiceRegistryBuilder(new BootstrapServiceRegistryBuilder()
                        .applyClassLoaderService(services)
                        .build())
                .applySetting("hibernate.connection.datasource", database)
                .applySetting("hibernate.hbm2ddl.auto", "create-only")
                .applySetting("jakarta.persistence.validation.mode", "none")
                .applySetting("snowflake.id-generator", (IdGenerator) () -> 1)
                .build();
        try (SessionFactory factory = new MetadataSources(registry)
                .addAnnotatedClass(Invoice.class)
                .buildMetadata()
                .buildSessionFactory()) {
            assertThatThrownBy(() -> factory.inTransaction(session -> session.persist(new Invoice())))
                    .hasMessageContaining("integrator has not taken it over");
        }
    }

    @Test
    void aDecoratorDoesNotHideThatACounterResets() {
        jpa("create-only", Ticket.class)
                .withBean(DataSource.class, () -> new DelegatingDataSource(database))
                .withPropertyValues(
                        "snowflake.strategy=jdbc",
                        "snowflake.counters.daily.reset=daily",
                        "snowflake.counters.daily.zone=UTC",
                        "snowflake.counters.daily.format={date:yyyyMMdd}-{number}")
                .withBean(Decorating.class)
                .run(context -> {
                    SessionFactory factory =
                            context.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class);
                    assertThatThrownBy(() -> factory.inTransaction(session -> session.persist(new Ticket())))
                            .hasMessageContaining("its source resets");
                    assertThat(sql.queryForList("select * from ticket")).isEmpty();
                });
    }

    private ApplicationContextRunner jpa(String schema, Class<?>... entities) {
        return cases.runner().withBean(LocalContainerEntityManagerFactoryBean.class, () -> {
            LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
            factory.setDataSource(database);
            factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
            factory.setManagedTypes(PersistenceManagedTypes.of(
                    Stream.of(entities).map(Class::getName).toArray(String[]::new)));
            // The mode "callback" fails if there is no validator, so @NotNull cannot go unchecked.
            factory.setJpaPropertyMap(Map.of(
                    "hibernate.hbm2ddl.auto",
                    schema,
                    "hibernate.jdbc.batch_size",
                    50,
                    "jakarta.persistence.validation.mode",
                    "callback"));
            return factory;
        });
    }

    @Configuration(proxyBeanMethods = false)
    static class Mapping extends AbstractJdbcConfiguration {}

    static class Decorating implements BeanPostProcessor {
        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            return bean instanceof IdCounter counter ? new Decorator(counter) : bean;
        }
    }

    record Decorator(IdCounter counter) implements IdCounter {
        @Override
        public long next() {
            return counter.next();
        }

        @Override
        public String nextText() {
            return counter.nextText();
        }
    }

    @Entity(name = "ticket")
    static class Ticket {
        @Id
        @SnowflakeId(generator = "daily")
        Long id;
    }

    interface Parcels {
        @Insert("insert into parcel values (#{id}, #{reference}, #{text}, #{label.barcode}, #{label.inner.seal}, null)")
        void insert(Row row);

        @Update("update parcel set reference = #{reference}, text = #{text}, note = #{label.note} where id = #{id}")
        void update(Row row);
    }

    @Entity(name = "van")
    static class Van {
        @Id
        Long id = VANS.incrementAndGet();

        @ManyToMany(cascade = CascadeType.ALL)
        @jakarta.persistence.JoinTable(name = "cargo")
        List<Parcel> parcels;

        static Van of(List<Parcel> parcels) {
            Van van = new Van();
            van.parcels = new ArrayList<>(parcels);
            return van;
        }
    }

    @Entity(name = "invoice")
    static class Invoice {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        @NotNull
        @NaturalId
        @SnowflakeId
        @Column(nullable = false)
        Long number;

        String text;

        @PrePersist
        void keepOldNumber() {
            if ("imported".equals(text)) {
                number = 7L;
            }
        }
    }
}

package io.github.snowflakeid.autoconfigure;

import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.snowflakeid.IdFormat;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.persistence.internal.model.KeySources;
import io.github.snowflakeid.persistence.internal.model.KeyType;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.MapStore;
import jakarta.annotation.PreDestroy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.Lifecycle;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

class CounterBeansTest {

    private static final String INVOICE = "snowflake.counters.invoice.";

    private final MapStore store = new MapStore();
    private ApplicationContextRunner bare;
    private ApplicationContextRunner runner;

    record Client(
            @Qualifier("invoice") IdCounter invoices,
            @Qualifier("ticket") IdCounter tickets) {}

    record OnlyOne(IdCounter counter) {}

    @BeforeEach
    void setUp(@TempDir Path directory) {
        bare = Contexts.runner(directory).withPropertyValues("snowflake.worker-id=1");
        runner = bare.withBean(MarkStore.class, () -> store).withPropertyValues(INVOICE + "start=1");
    }

    @Test
    void eachIsInjectedByItsNameAndHasItsOwnSettings() {
        runner.withPropertyValues(
                        INVOICE + "reset=daily",
                        INVOICE + "zone=Asia/Shanghai",
                        INVOICE + "format=INV-{date:yyyyMMdd}-{number:4}",
                        "snowflake.counters.ticket.start=500",
                        "snowflake.counters.ticket.min-block=1000")
                .withBean(Client.class)
                .run(context -> {
                    Client client = context.getBean(Client.class);

                    assertThat(client.invoices().nextText()).matches("INV-[0-9]{8}-0001");
                    assertThat(client.tickets().next()).isEqualTo(500);
                    assertThat(context.getBean(IdCounters.class)
                                    .status()
                                    .get("ticket")
                                    .inHand())
                            .isGreaterThanOrEqualTo(999);
                });
    }

    @Test
    void theOnlyOneIsInjectedByType() {
        runner.withBean(OnlyOne.class)
                .run(context -> assertThat(
                                context.getBean(OnlyOne.class).counter().next())
                        .isEqualTo(1));
    }

    @Test
    void aCounterBuiltInCodeUsesTheStrategysStoreAndTheNamespace() {
        runner.run(context -> assertThat(tenant(context).next()).isEqualTo(1));
        runner.run(context -> assertThat(tenant(context).next()).isEqualTo(2));
        runner.withPropertyValues("snowflake.namespace=other")
                .run(context -> assertThat(tenant(context).next()).isEqualTo(1));
        bare.run(context -> assertThatIllegalArgumentException()
                .isThrownBy(() -> tenant(context))
                .withMessageContainingAll("needs a shared store", "snowflake.strategy"));
    }

    private static IdCounter tenant(ApplicationContext context) {
        return context.getBean(IdCounters.class).builder("tenant 7").build();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            invoice.zone=Mars/Base | snowflake.counters.invoice.zone is
            invoice.store=static   | snowflake.counters.invoice.store is
            invoice.store=jdbc     | snowflake.counters.invoice.store is
            invoice.reset=hourly   | never, daily, monthly, yearly
            invoice.reset=daily    | snowflake.counters.invoice.format
            invoice.max-block=0    | snowflake.counters.invoice.max-block is
            invoice.zone=600       | put an offset in quotes
            invoice.format=${date:yyyy}{number} | Leave out the $
            invoice.must-exist=true | has never seen this counter
            invoice.strat=5        | Did you mean snowflake.counters.invoice.start?
            """)
    void aBadSettingStopsStartUpEvenWithLazyBeans(String setting, String message) {
        runner.withPropertyValues("snowflake.counters." + setting)
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .run(context -> assertFailure(context).contains(message));
    }

    @Test
    void variablesMakeNeitherTwinsNorCountersOfAKubernetesService() {
        Map<String, Object> variables = Map.of(
                "SNOWFLAKE_COUNTERS_ORDERNO_START", "5000",
                "SNOWFLAKE_COUNTERS_PARCEL_START", "7",
                "SNOWFLAKE_GENERATORS_WEBIDS_WORKERID", "2",
                "SNOWFLAKE_COUNTERS_PORT", "tcp://10.0.0.1:80",
                "SNOWFLAKE_COUNTERS_PORT_80_TCP_ADDR", "10.0.0.1",
                "SNOWFLAKE_COUNTERS_SERVICE_HOST", "10.0.0.1",
                "SNOWFLAKE_COUNTERS_API_SERVICE_PORT_HTTP", "80");
        runner.withPropertyValues(
                        "snowflake.counters.order-no.format=O{number}",
                        "snowflake.generators.web-ids.layout.preset=javascript")
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource("test-systemEnvironment", variables)))
                .run(context -> {
                    assertThat(context.getBean(IdCounters.class).status())
                            .containsOnlyKeys("invoice", "order-no", "parcel");
                    assertThat(context.getBean("snowflake.counters.order-no", IdCounter.class)
                                    .nextText())
                            .isEqualTo("O5000");
                    assertThat(context)
                            .hasBean("snowflake.generators.web-ids")
                            .doesNotHaveBean("snowflake.generators.webids");
                });
    }

    @Test
    void noSharedStoreStopsStartUp() {
        bare.withPropertyValues(INVOICE + "start=1")
                .run(context -> assertFailure(context).contains("strategy static has none", INVOICE + "store"));
        bare.withPropertyValues(INVOICE + "store=custom")
                .run(context -> assertFailure(context).contains("no single MarkStore bean", INVOICE + "store"));
    }

    @Test
    void aStoreThatCanForgetMustBeNamed() {
        ApplicationContextRunner forgetful = bare.withPropertyValues("snowflake.reclaim.when-empty=false")
                .withBean(MarkStore.class, () -> new MapStore() {
                    @Override
                    public boolean isForgetful() {
                        return true;
                    }
                });

        forgetful
                .withPropertyValues(INVOICE + "start=1")
                .run(context -> assertFailure(context).contains("can forget", INVOICE + "store"));
        forgetful
                .withPropertyValues(INVOICE + "store=custom")
                .run(context ->
                        assertThat(context.getBean(IdCounter.class).next()).isEqualTo(1));
    }

    @Test
    void aNameOfBothAGeneratorAndACounterStopsStartUp() {
        runner.withPropertyValues("snowflake.generators.invoice.layout.preset=javascript")
                .run(context ->
                        assertFailure(context).contains("names both a generator", "snowflake.counters.invoice"));
    }

    @Test
    void aMemberGetsTheTextOrANumberThatIsNotZero() {
        runner.withPropertyValues(INVOICE + "start=0", INVOICE + "format=N{number}")
                .run(context -> {
                    assertThat(source(context, "invoice", null).get()).isEqualTo(1L);
                    assertThat(source(context, "invoice", IdFormat.DECIMAL).get())
                            .isEqualTo("N2");
                });
    }

    @Test
    void aMemberThatCannotTakeTheCounterIsRefusedEvenBehindAProxy() {
        runner.withPropertyValues(INVOICE + "reset=yearly", INVOICE + "format={date:yyyy}-{number}")
                .withBean(BeanPostProcessor.class, () -> new BeanPostProcessor() {
                    @Override
                    public Object postProcessAfterInitialization(Object bean, String name) {
                        return bean instanceof IdCounter ? new ProxyFactory(bean).getProxy() : bean;
                    }
                })
                .run(context -> {
                    assertThatIllegalArgumentException()
                            .isThrownBy(() -> source(context, "invoice", null))
                            .withMessageContainingAll("Bill.number", INVOICE + "reset");
                    assertThatIllegalArgumentException()
                            .isThrownBy(() -> source(context, "invoice", IdFormat.BASE32))
                            .withMessageContaining(INVOICE + "format");
                    assertThatIllegalArgumentException()
                            .isThrownBy(() -> source(context, "invoices", null))
                            .withMessageContaining("The counters are: invoice.");
                });
    }

    private static Supplier<Object> source(ApplicationContext context, String name, IdFormat format) {
        return context.getBean(KeySources.class).of(new KeyType("Bill.number", name, format));
    }

    /** It declares no dependency on the counter, as a bean that saves an entity does not. */
    static class LastUser {

        Runnable action;

        @PreDestroy
        void stop() {
            action.run();
        }
    }

    @Test
    void itServesPreDestroyAndThenGivesBackThroughAClientThatSpringHasStopped() {
        List<Long> taken = new ArrayList<>();
        ApplicationContextRunner application = bare.withBean(LastUser.class)
                .withBean(Connection.class)
                .withBean(Entries.class, () -> new Entries(store))
                .withBean(ConnectedStore.class)
                .withPropertyValues("snowflake.strategy=static", INVOICE + "store=custom", INVOICE + "min-block=100");
        for (int run = 0; run < 2; run++) {
            application.run(context -> {
                IdCounter counter = context.getBean(IdCounter.class);
                taken.add(counter.next());
                context.getBean(LastUser.class).action = () -> taken.add(counter.next());
            });
        }

        assertThat(taken).containsExactly(1L, 2L, 3L, 4L);
    }

    static class Connection implements Lifecycle {

        private volatile boolean running = true;

        @Override
        public void start() {
            running = true;
        }

        @Override
        public void stop() {
            running = false;
        }

        @Override
        public boolean isRunning() {
            return running;
        }
    }

    record Entries(MapStore store) {}

    record ConnectedStore(Connection connection, Entries entries) implements MarkStore {

        @Override
        public Map<String, String> readAll(String namespace) {
            return entries.store().readAll(namespace);
        }

        @Override
        public boolean compareAndSet(String namespace, String key, String expected, String value) {
            if (!connection.isRunning()) {
                throw new IllegalStateException("The connection is stopped.");
            }
            return entries.store().compareAndSet(namespace, key, expected, value);
        }
    }

    @Test
    void onJdbcACleanRestartGoesOnWith28After27() {
        ApplicationContextRunner jdbc = onJdbc().withPropertyValues(INVOICE + "store=jdbc");

        jdbc.run(context -> {
            for (int expected = 1; expected <= 27; expected++) {
                assertThat(context.getBean(IdCounter.class).next()).isEqualTo(expected);
            }
        });
        jdbc.run(context -> assertThat(context.getBean(IdCounter.class).next()).isEqualTo(28));
    }

    @Test
    void aCallersRollbackUndoesNoReservation() {
        ApplicationContextRunner jdbc = onJdbc().withPropertyValues("snowflake.strategy=jdbc");

        jdbc.run(first -> {
            JdbcTemplate sql = first.getBean(JdbcTemplate.class);
            sql.execute("CREATE TABLE bill (n BIGINT)");
            first.getBean(TransactionTemplate.class).executeWithoutResult(transaction -> {
                IdCounter counter = first.getBean(IdCounters.class)
                        .builder("tenant 7")
                        .maxBlock(2)
                        .build();
                for (int i = 0; i < 20; i++) {
                    sql.update("INSERT INTO bill VALUES (?)", counter.next());
                }
                transaction.setRollbackOnly();
            });

            assertThat(sql.queryForList("SELECT n FROM bill")).isEmpty();
            jdbc.run(rival -> assertThat(tenant(rival).next()).isGreaterThan(20));
        });
    }

    private ApplicationContextRunner onJdbc() {
        return bare.withConfiguration(Contexts.boots(
                        "DataSourceAutoConfiguration",
                        "DataSourceTransactionManagerAutoConfiguration",
                        "TransactionAutoConfiguration",
                        "JdbcTemplateAutoConfiguration"))
                .withPropertyValues("spring.datasource.url=jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
    }
}

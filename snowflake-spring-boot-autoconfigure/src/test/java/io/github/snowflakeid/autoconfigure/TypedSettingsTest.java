package io.github.snowflakeid.autoconfigure;

import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static io.github.snowflakeid.testing.Contexts.nextParts;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Machine;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.ClassUtils;

class TypedSettingsTest {

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "snowflake.workerId=7",
                "snowflake.worker_id=7",
                "snowflake.WORKER-ID=7",
                "snowflake.worker-id =  7  \r\n",
                "\uFEFFsnowflake.worker-id=7",
                "snowflake.worker-id=007",
                "snowflake.worker-id=${NO_SUCH_VARIABLE: 7 }",
                "snowflake.strategy=Static \r\nsnowflake.worker-id=7\r\nsnowflake.layout.preset=TWITTER\t\r\nsnowflake.enabled=True \r\n",
                "snowflake.worker-id=7\nsnowflake.etcd.endpoints=${NO_SUCH_VARIABLE:}\nsnowflake.enabled=\nsnowflake.strategy= \nsnowflake.namespace=\nsnowflake.clock.max-wait=",
                "snowflake.worker-id=7\nsnowflake.url=jdbc:snowflake://x\nsnowflake.user=a\nsnowflake.username=a\nsnowflake.password=b\nsnowflake.host=h"
                        + "\nsnowflake.jdbc.url=u\nsnowflake.schema=s\nsnowflake.database=d\nsnowflake.warehouse=w\nsnowflake.role=r\nsnowflake.stage=s\nsnowflake.token=t"
            })
    void propertiesFilesAsEditorsSaveThem(String text) {
        with(properties(text))
                .run(context -> assertThat(nextParts(context).workerId()).isEqualTo(7));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "snowflake:\n  worker-id: \"7\"",
                "\uFEFFsnowflake:  \r\n  workerId: ' 7'  \r\n  etcd:\r\n    endpoints: []\r\n",
                "snowflake:\n  worker-id: 7\n  layout:\n  etcd:\n  datacenter-id:\n"
            })
    void yamlFilesAsEditorsSaveThem(String text) {
        with(yaml(text))
                .run(context -> assertThat(nextParts(context).workerId()).isEqualTo(7));
    }

    @ParameterizedTest
    @ValueSource(strings = {"SNOWFLAKE_WORKER_ID", "SNOWFLAKE_WORKERID"})
    void environmentVariablesBindAndKubernetesOnesAreLeftAlone(String name) {
        with(new SystemEnvironmentPropertySource(
                        "test-systemEnvironment",
                        Map.of(
                                name,
                                "7",
                                "SNOWFLAKE_ETCD_PORT",
                                "tcp://etcd:2379",
                                "SNOWFLAKE_ETCD_SERVICE_HOST",
                                "etcd",
                                "SNOWFLAKE_PORT",
                                "tcp://app:80")))
                .run(context -> assertThat(nextParts(context).workerId()).isEqualTo(7));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024-01-01", "1704067200000", "1_704_067_200_000L", "2024-01-01T01:00:00+01:00"})
    void yamlEpochsKeepTheirMeaning(String epoch) {
        with(yaml("snowflake.layout.epoch: " + epoch))
                .run(context ->
                        assertThat(context.getBean(IdLayout.class).epoch()).isEqualTo("2024-01-01T00:00:00Z"));
    }

    @Test
    void bareNumbersHaveTheUnitThatPeopleMean() {
        PropertySource<?> source = properties("""
                snowflake.reserve-ahead=60
                snowflake.acquire-timeout=5\s
                snowflake.etcd.lease-ttl=20
                snowflake.etcd.request-timeout=3
                snowflake.clock.max-borrow=100
                snowflake.clock.max-rollback=5s\s
                snowflake.layout.tick=10
                """);

        SnowflakeProperties read = bound(source, SnowflakeProperties.class);
        assertThat(List.of(
                        read.reserveAhead(),
                        read.acquireTimeout(),
                        (Duration) ReflectionTestUtils.getField(etcd(source), "leaseTtl"),
                        (Duration) ReflectionTestUtils.getField(etcd(source), "requestTimeout"),
                        read.clock().maxBorrow(),
                        read.clock().maxRollback(),
                        read.layout().tick()))
                .map(Duration::toMillis)
                .containsExactly(60_000L, 5_000L, 20_000L, 3_000L, 100L, 5_000L, 10L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'a:1, b'", "[a:1, b]", "['a:1 ', '${NO_SUCH_VARIABLE:}', b]"})
    void endpointsAreAListOrOneString(String endpoints) {
        assertThat(etcd(yaml("snowflake.etcd.endpoints: " + endpoints)))
                .extracting("endpoints", InstanceOfAssertFactories.LIST)
                .containsExactly("a:1", "b");
    }

    @Test
    void thePasswordIsNeverShown() {
        assertThat(etcd(properties("snowflake.etcd.password=s3cret")).toString())
                .doesNotContain("s3cret");
        with(properties("snowflake.etcd.pasword=s3cret"))
                .run(context -> assertFailure(context).doesNotContain("s3cret"));
    }

    @ParameterizedTest
    @CsvSource({
        "worker.id, worker-id",
        "wroker-id, worker-id",
        "machine-id, worker-id",
        "epoch, layout.epoch",
        "worker-bits, layout.worker-bits",
        "layout, layout.preset",
        "stratgey, strategy",
        "datacenter, datacenter-id",
        "max-rollback, clock.max-rollback",
        "endpoints, etcd.endpoints",
        "etcd.endpoint, etcd.endpoints",
        "etcd.ssl-bundle, etcd.ssl.bundle",
        "jdbc.table_nam, jdbc.table-name",
        "jdbc.table, jdbc.table-name"
    })
    void aNearMissStopsStartUpWithASuggestion(String typed, String meant) {
        with(properties("\uFEFFsnowflake." + typed + "=1"))
                .run(context -> assertFailure(context)
                        .contains("'snowflake." + typed + "'", "Did you mean snowflake." + meant));
    }

    @ParameterizedTest
    @CsvSource({
        "etcd.ttl, etcd.lease-ttl",
        "etcd.namespace, etcd.prefix",
        "clock.tolerance, clock.max-rollback",
        "counters.invoice.step, counters.invoice.max-block"
    })
    void anUnknownKeyInAGroupOfOursGetsTheGroupsKeysAndNoGuess(String typed, String listed) {
        with(properties("snowflake." + typed + "=1"))
                .run(context -> assertFailure(context)
                        .contains("'snowflake." + typed + "'", "snowflake." + listed)
                        .doesNotContain("Did you mean"));
    }

    @Test
    void aCountersFormatThatYamlReadsAsAMapIsRefused() {
        with(yaml("snowflake.counters.invoice.format: {number:4}"))
                .run(context -> assertFailure(context).contains("snowflake.counters.invoice.format", "in quotes"));
    }

    @Test
    void aPasswordKeepsItsSpaces() {
        assertThat(etcd(yaml("snowflake.etcd: {username: ' a ', password: ' b '}")))
                .extracting("username", "password")
                .containsExactly("a", " b ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "snowflake:\n  worker-id: 010 # rack 1",
                "\uFEFFsnowflake.datacenter-id: 0010",
                "a: 1\r\n---\r\nsnowflake: {max-worker-id: 010}"
            })
    void aNumberThatYamlReadAsOctalIsRefused(String text) {
        with(yaml(text))
                .run(context -> assertFailure(context).contains("010'", "octal, which makes it 8", "Write 10,"));
    }

    @ParameterizedTest
    @CsvSource({"008, 8", "007, 7", "\"010\", 10", "10, 10", "0, 0"})
    void otherYamlNumbersAreDecimal(String typed, int worker) {
        with(yaml("snowflake.worker-id: " + typed))
                .run(context -> assertThat(nextParts(context).workerId()).isEqualTo(worker));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1 0", "0x10", "7.5"})
    void aNumberWhoseMeaningIsAGuessIsRefusedWithItsOrigin(String typed) {
        with(properties("snowflake.worker-id=" + typed))
                .run(context -> assertFailure(context).contains("not a whole number", "the value is from"));
    }

    @Test
    void anEmptyGroupDoesNotHideItsKeysInAnotherFile() {
        with(yaml("snowflake:\n  layout:\n"))
                .withPropertyValues("snowflake.layout.preset=discord")
                .run(context -> assertThat(context.getBean(IdLayout.class)).isEqualTo(IdLayout.DISCORD));
    }

    private ApplicationContextRunner with(PropertySource<?> source) {
        return Contexts.runner(directory)
                .withInitializer(
                        context -> context.getEnvironment().getPropertySources().addFirst(source));
    }

    private <T extends OwnProperties> T bound(PropertySource<?> source, Class<T> type) {
        AtomicReference<T> bean = new AtomicReference<>();
        with(source)
                .withPropertyValues("snowflake.strategy=hostname")
                .run(context -> bean.set(TypedValues.of(context, type)));
        return bean.get();
    }

    private Object etcd(PropertySource<?> source) {
        return bound(
                source,
                ClassUtils.resolveClassName(getClass().getPackageName() + ".store.EtcdProperties", null)
                        .asSubclass(OwnProperties.class));
    }

    private static PropertySource<?> properties(String text) {
        return Machine.unchecked(() ->
                new PropertiesPropertySourceLoader().load("file", file(text)).get(0));
    }

    private static PropertySource<?> yaml(String text) {
        List<PropertySource<?>> documents =
                Machine.unchecked(() -> new YamlPropertySourceLoader().load("file", file(text)));
        return documents.get(documents.size() - 1);
    }

    private static ByteArrayResource file(String text) {
        return new ByteArrayResource(text.getBytes(StandardCharsets.UTF_8));
    }
}

package io.github.snowflakeid.faults;

import static io.github.snowflakeid.faults.DeployedApplication.NUMBERS;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.WorkerIdStrategy;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.MongoServer;
import io.github.snowflakeid.testing.Release;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two deployed instances with no strategy share a database, and the names of their hosts hash alike. */
class LikeHostsIT {

    @TempDir
    static Path directory;

    private static String image;
    private static List<String> hosts;
    private static int hash;

    @BeforeAll
    static void findHosts() throws IOException {
        Deployment.requireHosts();
        image = Deployment.asImage(System.getProperty("java.class.path"), directory);
        Map<Integer, String> drawn = new HashMap<>();
        for (int draw = 0; hosts == null; draw++) {
            String name = "shop-x" + draw + "x";
            try (SnowflakeGenerator generator = SnowflakeGenerator.builder()
                    .strategy(WorkerIdStrategy.hostname(name))
                    .stateDirectory(directory.resolve(name))
                    .build()) {
                hash = generator.status().workerId().orElseThrow();
            }
            String alike = drawn.put(hash, name);
            hosts = alike == null ? null : List.of(alike, name);
        }
    }

    @Test
    @Tag("full")
    void onPostgres() throws Exception {
        try (Database postgres = Database.postgres()) {
            assertNoRepeatAndASeries(postgres);
        }
    }

    @Test
    @Tag("full")
    void onMySql() throws Exception {
        try (Database mySql = Database.mySql()) {
            assertNoRepeatAndASeries(mySql);
        }
    }

    @Test
    @Tag("full")
    void onMongo() throws Exception {
        try (MongoServer mongo = new MongoServer()) {
            assertNoRepeat(
                    Stream.of(mongo.springProperties()).map("--"::concat).toList(),
                    collection -> mongo.database()
                            .getCollection(collection)
                            .find()
                            .map(document -> document.getLong("id"))
                            .into(new ArrayList<>()));
        }
    }

    /** The pair on local proves that these hosts collide, and that neither notices the other. */
    @Test
    @Tag("full")
    @Timeout(value = 20, unit = TimeUnit.MINUTES) // It may be the first test that needs the release built.
    void localCollidesButTheLatestReleaseAndTodaysDefaultDoNot() throws Exception {
        String released = Deployment.asImage(Release.latestClassPath(), directory);
        try (Database postgres = Database.postgres()) {
            String url = createTables(postgres);
            assertThat(runPair(image, image, List.of(url, "--write=purchase", "--snowflake.strategy=local")))
                    .containsExactly(hash, hash);

            postgres.sql().execute("TRUNCATE purchase");
            assertThat(runPair(released, image, List.of(url, "--write=purchase")))
                    .startsWith(hash)
                    .doesNotHaveDuplicates();
            assertThat(repeats(column(postgres, "purchase"))).isZero();
        }
    }

    private static void assertNoRepeatAndASeries(Database database) throws Exception {
        String url = createTables(database);
        assertNoRepeat(List.of(url), table -> column(database, table));

        runPair(image, image, List.of(url, "--write=invoice", "--snowflake.series.invoice.start=1"));
        assertThat(column(database, "invoice"))
                .isEqualTo(LongStream.rangeClosed(1, 2 * NUMBERS).boxed().toList());
    }

    private static void assertNoRepeat(List<String> database, Function<String, List<Long>> stored) throws Exception {
        List<String> arguments = new ArrayList<>(database);
        arguments.add("--write=purchase,ticket");
        assertThat(runPair(image, image, arguments)).doesNotHaveDuplicates();
        assertThat(repeats(stored.apply("purchase"))).isZero();
        assertThat(stored.apply("ticket")).hasSize(2 * NUMBERS).doesNotHaveDuplicates();
    }

    /** Starts both at once, lets them write at the same time, and returns their worker IDs. */
    private static List<Integer> runPair(String firstClassPath, String secondClassPath, List<String> arguments)
            throws Exception {
        try (Deployment first = start(hosts.get(0), firstClassPath, arguments);
                Deployment second = start(hosts.get(1), secondClassPath, arguments)) {
            List<Integer> workers = List.of(first.workerId(), second.workerId());
            second.go();
            first.finish(0);
            second.finish(0);
            return workers;
        }
    }

    private static Deployment start(String host, String classPath, List<String> arguments) {
        return new Deployment(Deployment.onHost(host, Deployment.java(classPath)), arguments);
    }

    /** The tables have no key, so that they keep a repeat. It returns the argument that names the database. */
    private static String createTables(Database database) {
        for (String table : List.of("purchase", "ticket", "invoice")) {
            database.sql().execute("CREATE TABLE " + table + " (id bigint)");
        }
        return "--spring.datasource.url=" + database.url();
    }

    private static List<Long> column(Database database, String table) {
        return database.sql().queryForList("SELECT id FROM " + table + " ORDER BY id", Long.class);
    }

    private static int repeats(List<Long> ids) {
        assertThat(ids.size()).isEqualTo(40_000);
        return ids.size() - new HashSet<>(ids).size();
    }
}

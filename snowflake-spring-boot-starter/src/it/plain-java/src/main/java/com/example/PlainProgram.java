package com.example;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.worker.jdbc.JdbcMarkStore;
import java.io.File;
import java.util.List;
import java.util.stream.Stream;
import org.h2.jdbcx.JdbcDataSource;

/** Uses each part of the core, and fails the build if a result is wrong or the core brings more than it should. */
public final class PlainProgram {

    public static void main(String[] arguments) {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:ids;DB_CLOSE_DELAY=-1");
        try (MarkStore store = new JdbcMarkStore(database, "snowflake_worker", true);
                SnowflakeGenerator ids =
                        SnowflakeGenerator.builder().strategy(store).build();
                IdCounters counters = new IdCounters(store)) {
            long id = ids.nextId();
            check(id > 0 && ids.nextId() > id, "IDs rise from " + id);

            String ticket =
                    counters.builder("ticket").format("T-{number:4}").build().nextText();
            check(ticket.equals("T-0001"), "the first ticket is " + ticket);

            PublicIds publicIds = PublicIds.of(List.of("AAECAwQFBgcICQoLDA0ODw=="));
            String text = publicIds.encode("ord", id);
            check(publicIds.decode("ord", text) == id, text + " gives the ID back");
        }

        List<File> jars = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(File::new)
                .filter(File::isFile)
                .toList();
        List<String> names = jars.stream()
                .map(jar -> jar.getName().replaceFirst("-[0-9].*", ""))
                .sorted()
                .toList();
        check(names.equals(List.of("h2", "jspecify", "snowflake-core")), "the class path has only " + names);
        long size = jars.stream()
                .filter(jar -> jar.getName().startsWith("snowflake-core"))
                .mapToLong(File::length)
                .sum();
        check(size < 500_000, "the core's " + size + " bytes are under 500 kB");
    }

    private static void check(boolean holds, String claim) {
        if (!holds) {
            throw new AssertionError("It is not true that " + claim);
        }
        System.out.println("Checked: " + claim);
    }
}

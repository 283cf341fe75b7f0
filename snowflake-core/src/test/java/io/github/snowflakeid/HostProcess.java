package io.github.snowflakeid;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;

/** A process with the default strategy and state directory. For each number that it reads, it prints so many IDs. */
final class HostProcess {

    private HostProcess() {}

    public static void main(String[] arguments) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        try (SnowflakeGenerator generator = SnowflakeGenerator.builder()
                .strategy(new AutomaticStrategy(new HostnameHash("web-1"), Path.of(arguments[0])))
                .defaultStateDirectory()
                .maxBorrow(Duration.ofSeconds(2))
                .build()) {
            for (String line; (line = in.readLine()) != null; ) {
                long[] ids = generator.nextIds(Integer.parseInt(line));
                System.out.println(
                        Arrays.toString(Arrays.copyOfRange(ids, Math.max(0, ids.length - 20_000), ids.length)));
            }
        }
    }
}

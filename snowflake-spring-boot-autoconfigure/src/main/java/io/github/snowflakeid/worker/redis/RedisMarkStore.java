package io.github.snowflakeid.worker.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.Log;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.ReturnType;

/**
 * Marks in Redis or Valkey: one hash for each namespace, under the key {@code <prefix>:<namespace>}. Redis can lose
 * writes that it acknowledged, so this is the weakest of the stores.
 */
public final class RedisMarkStore implements MarkStore {

    /** It deletes nothing, but a replica refuses it, so a master that was demoted cannot answer with old entries. */
    private static final String ON_MASTER = "redis.call('HDEL', KEYS[1], '') ";

    private static final String READ_ALL = ON_MASTER + "return redis.call('HGETALL', KEYS[1])";
    private static final String READ = ON_MASTER + "return {redis.call('HGET', KEYS[1], ARGV[1]) or nil}";
    private static final String TIME = "return redis.call('TIME')";
    private static final String COMPARE_AND_SET = """
            if (redis.call('HGET', KEYS[1], ARGV[1]) or nil) ~= ARGV[3] then redis.call('HDEL', KEYS[1], '') return {} end
            redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
            return {'written'}""";
    private static final String EVICTING_POLICY = """
            local allowed, info = pcall(redis.call, 'INFO', 'memory')
            return {allowed and string.match(info, 'maxmemory_policy:(allkeys%S*)') or nil}""";

    private final String keyPrefix;
    private final DisposableClient client;
    private final AtomicBoolean policyChecked = new AtomicBoolean();

    /** The namespace last used, whose master tells the time in a cluster. */
    private volatile String lastNamespace = "default";

    /**
     * Creates a store, which connects when it is first used. It only copies the factory's settings, and opens
     * connections of its own with short time-outs, so the factory need not be running.
     *
     * @param settings a {@code LettuceConnectionFactory} or a {@code JedisConnectionFactory}
     * @param keyPrefix the start of every key, such as {@code snowflake}
     * @throws IllegalArgumentException if the factory is of another kind, or the prefix is not 1 to 128 visible ASCII
     *     characters
     */
    public RedisMarkStore(RedisConnectionFactory settings, String keyPrefix) {
        if (!keyPrefix.matches("[!-~]{1,128}")) {
            throw new SettingException(
                    "redis.key-prefix",
                    keyPrefix,
                    "not a usable start of a key.",
                    "Use 1 to 128 ASCII characters with no spaces.");
        }
        this.keyPrefix = keyPrefix;
        this.client = DisposableClient.withSettingsOf(settings);
    }

    @Override
    public Map<String, String> readAll(String namespace) {
        List<String> flat = run(READ_ALL, namespace);
        if (!policyChecked.get()) {
            warnOfEviction(namespace);
        }
        Map<String, String> entries = new HashMap<>();
        for (int i = 0; i < flat.size(); i += 2) {
            entries.put(flat.get(i), flat.get(i + 1));
        }
        return entries;
    }

    @Override
    public @Nullable String read(String namespace, String key) {
        List<String> found = run(READ, namespace, key);
        return found.isEmpty() ? null : found.get(0);
    }

    @Override
    public boolean compareAndSet(String namespace, String key, @Nullable String expected, String value) {
        String[] arguments = expected == null ? new String[] {key, value} : new String[] {key, value, expected};
        return !run(COMPARE_AND_SET, namespace, arguments).isEmpty();
    }

    @Override
    public Optional<Instant> time() {
        List<String> time = run(TIME, lastNamespace);
        return Optional.of(Instant.ofEpochSecond(Long.parseLong(time.get(0)), Long.parseLong(time.get(1)) * 1_000));
    }

    @Override
    public boolean isForgetful() {
        return true;
    }

    @Override
    public String description() {
        return "Redis (keys " + keyPrefix + ":*)";
    }

    @Override
    public void close() {
        client.close();
    }

    private void warnOfEviction(String namespace) {
        List<String> policy = run(EVICTING_POLICY, namespace);
        if (!policyChecked.getAndSet(true) && !policy.isEmpty()) {
            Log.DEFAULT.warn(Messages.of(
                    "Redis has the maxmemory-policy " + Messages.quote(policy.get(0))
                            + ", so it may drop the worker marks when its memory is full, and IDs could then repeat.",
                    "Use noeviction or a volatile-* policy, or choose another snowflake.strategy."));
        }
    }

    private List<String> run(String script, String namespace, String... arguments) {
        lastNamespace = namespace;
        String key = keyPrefix + ":" + namespace;
        byte[][] keyAndArguments = Stream.concat(Stream.of(key), Stream.of(arguments))
                .map(text -> text.getBytes(UTF_8))
                .toArray(byte[][]::new);
        try {
            return client.use(connection -> {
                List<byte[]> reply = connection
                        .scriptingCommands()
                        .eval(script.getBytes(UTF_8), ReturnType.MULTI, 1, keyAndArguments);
                return Optional.ofNullable(reply).orElseThrow().stream()
                        .map(bytes -> new String(bytes, UTF_8))
                        .toList();
            });
        } catch (WorkerUnavailableException closed) {
            throw closed;
        } catch (RuntimeException e) {
            throw RedisFailures.explain(e, key, description());
        }
    }
}

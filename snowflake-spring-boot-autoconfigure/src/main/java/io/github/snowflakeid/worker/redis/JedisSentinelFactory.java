package io.github.snowflakeid.worker.redis;

import java.lang.reflect.Field;
import java.util.Collection;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.util.ReflectionUtils;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.util.Pool;

/**
 * A factory whose listeners to the Sentinels end with it. Jedis forgets a shutdown that comes before a listener has
 * begun to run or to subscribe, which is what happens to a client whose first connection is refused.
 */
final class JedisSentinelFactory extends JedisConnectionFactory {
    private final int database;
    private volatile @Nullable Pool<Jedis> sentinelPool;

    JedisSentinelFactory(RedisSentinelConfiguration servers, JedisClientConfiguration configuration, int database) {
        super(servers, configuration);
        this.database = database;
    }

    @Override
    public int getDatabase() {
        return database;
    }

    @Override
    protected Pool<Jedis> createRedisSentinelPool(RedisSentinelConfiguration servers) {
        Pool<Jedis> made = super.createRedisSentinelPool(servers);
        sentinelPool = made;
        return made;
    }

    @Override
    public void destroy() {
        super.destroy();
        Pool<Jedis> made = sentinelPool;
        long start = System.nanoTime();
        for (boolean listening = true; made != null && listening; ) {
            listening = isListening(made) && System.nanoTime() - start < DisposableClient.TIMEOUT.toNanos();
            made.destroy();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
        }
    }

    /** A listener that sleeps between two attempts has no socket, and sees the shutdown when it wakes. */
    private static boolean isListening(Pool<Jedis> pool) {
        Field field = ReflectionUtils.findField(pool.getClass(), "masterListeners");
        return field != null
                && field.trySetAccessible()
                && ReflectionUtils.getField(field, pool) instanceof Collection<?> listeners
                && listeners.stream()
                        .anyMatch(each -> each instanceof Thread thread
                                && thread.isAlive()
                                && thread.getState() != Thread.State.TIMED_WAITING);
    }
}

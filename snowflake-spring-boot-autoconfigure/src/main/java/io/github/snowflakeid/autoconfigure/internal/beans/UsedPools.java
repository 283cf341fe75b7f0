package io.github.snowflakeid.autoconfigure.internal.beans;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import io.github.snowflakeid.internal.run.Checkpoints;
import io.github.snowflakeid.internal.run.Platform;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Empties the Hikari pools that the library has used, for a checkpoint. The library may be what started such a pool, and
 * Spring Boot empties only the main one, and none for a checkpoint at start-up.
 */
public final class UsedPools implements Checkpoints.Member {

    private final Set<DataSource> used = new CopyOnWriteArraySet<>();
    private final List<Runnable> refills = new ArrayList<>();

    /** The caller must keep this object for as long as the pool is in use. */
    public void add(DataSource dataSource) {
        if (ClassUtils.isPresent("com.zaxxer.hikari.HikariDataSource", UsedPools.class.getClassLoader())) {
            used.add(dataSource);
            Checkpoints.join(Checkpoints.Stage.CLIENTS, this);
        }
    }

    /** Leaves the pools alone from now on. */
    public void clear() {
        used.clear();
    }

    @Override
    public synchronized void suspend() {
        used.forEach(dataSource -> Hikari.drain(dataSource, refills));
    }

    @Override
    public synchronized void resume() {
        refills.forEach(Runnable::run);
        refills.clear();
    }

    /** Only this class needs the optional library. */
    private static final class Hikari {

        /** Such a database has no socket, and may end with its last connection. */
        private static final String IN_MEMORY = ".*:mem(ory)?:.*";

        private static final long QUIET_MILLIS = 200;
        private static final long LONGEST_DRAIN_MILLIS = 3_000;

        /** Closes the idle connections, and keeps the pool from replacing them until the refills are run. */
        static void drain(DataSource dataSource, List<Runnable> refills) {
            HikariDataSource hikari = behind(dataSource);
            HikariPoolMXBean pool = hikari == null ? null : hikari.getHikariPoolMXBean();
            if (hikari == null
                    || pool == null
                    || hikari.isClosed()
                    || String.valueOf(hikari.getJdbcUrl()).matches(IN_MEMORY)) {
                return;
            }
            int minimumIdle = hikari.getMinimumIdle();
            // A pool may be drained twice, and only the first time finds the application's own minimum.
            if (minimumIdle > 0) {
                hikari.setMinimumIdle(0);
                refills.add(() -> hikari.setMinimumIdle(minimumIdle));
            }
            // Hikari opens and closes connections in the background, and counts neither, so it must stay empty a while.
            long end = Platform.JVM.uptimeMillis() + LONGEST_DRAIN_MILLIS;
            do {
                pool.softEvictConnections();
                Platform.JVM.sleep(QUIET_MILLIS);
            } while (pool.getTotalConnections() > 0 && Platform.JVM.uptimeMillis() < end);
        }

        private static @Nullable HikariDataSource behind(DataSource dataSource) {
            try {
                return dataSource.isWrapperFor(HikariDataSource.class)
                        ? dataSource.unwrap(HikariDataSource.class)
                        : null;
            } catch (SQLException | RuntimeException routesByCaller) {
                return null;
            }
        }
    }
}

package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.autoconfigure.internal.beans.BeanNames;
import io.github.snowflakeid.autoconfigure.internal.beans.DatabaseFactory;
import io.github.snowflakeid.autoconfigure.internal.beans.Launch;
import io.github.snowflakeid.autoconfigure.internal.beans.Stores;
import io.github.snowflakeid.internal.SettingException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * The strategy of an application that chose none: its one database, where its instances already meet. The choice rests
 * on the beans that the application has, and never on what answers today, so that it cannot change unnoticed.
 */
record DefaultStrategy(Stores stores, ConfigurableListableBeanFactory beans) {

    private static final String NONE_SET = "No snowflake.strategy is set, ";

    /** Returns the database to use, or null for the strategy local. It refuses where either would be a guess. */
    @Nullable
    DatabaseFactory database() {
        List<DatabaseFactory> present = stores.databases();
        List<DatabaseFactory> named =
                present.stream().filter(DatabaseFactory::isNamed).toList();
        List<DatabaseFactory> candidates = named.isEmpty() ? present : named;
        if (candidates.size() > 1) {
            throw new SettingException(
                    NONE_SET + "and the application has both "
                            + candidates.stream().map(DatabaseFactory::title).collect(Collectors.joining(" and "))
                            + " in which it could claim a worker ID.",
                    "Set one of these:" + lines(candidates.stream().map(each -> "snowflake.strategy=" + each.name())));
        }
        if (candidates.isEmpty() && stores.launch() == Launch.DEPLOYMENT) {
            boolean r2dbc =
                    !BeanNames.of(beans, "io.r2dbc.spi.ConnectionFactory").isEmpty();
            throw new SettingException(
                    NONE_SET + "and the application has no DataSource or MongoDB in which to claim a worker ID."
                            + " Two hosts could make the same IDs.",
                    (r2dbc
                                    ? "The store cannot use R2DBC. Declare a small HikariDataSource for the same database,"
                                            + " with @Bean(defaultCandidate = false) and @SnowflakeDataSource. Or set"
                                    : "Set")
                            + " one of these:" + waysOut());
        }
        return candidates.isEmpty() ? null : candidates.get(0);
    }

    /** Opens the store. Its failure is told to someone who may never have heard of the store. */
    <T> T explaining(DatabaseFactory database, Supplier<T> step) {
        try {
            return step.get();
        } catch (SettingException e) {
            throw explain(database, e.problem(), e.fix(), e);
        }
    }

    /** The same for building a generator, where a setting that is wrong by itself has no cause, and needs no more words. */
    <T> T explainingClaim(DatabaseFactory database, Supplier<T> build) {
        try {
            return build.get();
        } catch (SettingException e) {
            throw e.getCause() == null ? e : explain(database, e.problem(), e.fix(), e);
        } catch (WorkerUnavailableException e) {
            throw explain(database, e.problem(), e.fix().orElse("Remove that cause."), e);
        }
    }

    private SettingException explain(DatabaseFactory database, String problem, String fix, Exception cause) {
        return new SettingException(
                        NONE_SET + "so the worker ID is claimed in " + database.title() + ". " + problem,
                        fix + System.lineSeparator() + "Or set one of these:" + waysOut())
                .because(cause);
    }

    private String waysOut() {
        return lines(Stream.concat(
                stores.factories().stream().flatMap(store -> store.offer().stream()),
                Stream.of(
                        "snowflake.worker-id=NUMBER, with another number on each host",
                        "snowflake.strategy=local, if only one host ever runs the application")));
    }

    private static String lines(Stream<String> settings) {
        return settings.map(line -> System.lineSeparator() + "    " + line).collect(Collectors.joining());
    }
}

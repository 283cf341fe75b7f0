package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.internal.Messages;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.PropertySource;

/** Warns of a worker ID that is left to chance, with the odds that two hosts share one. */
final class CollisionWarnings {

    private CollisionWarnings() {}

    /** Warns if the worker ID came from {@code ${random.int}}, directly or through other placeholders. */
    static void warnIfRandom(IdLayout layout, ConfigurableEnvironment environment) {
        List<String> placeholders = new ArrayList<>();
        MutablePropertySources sources = new MutablePropertySources(environment.getPropertySources());
        sources.addFirst(new PropertySource<Object>("placeholders that are looked up") {
            @Override
            public @Nullable Object getProperty(String placeholder) {
                placeholders.add(placeholder);
                return null;
            }
        });
        new Binder(ConfigurationPropertySources.get(environment), new PropertySourcesPlaceholdersResolver(sources))
                .bind("snowflake.worker-id", String.class);
        placeholders.stream()
                .filter(name -> name.startsWith("random."))
                .findFirst()
                .ifPresent(
                        random -> LogFactory.getLog(SnowflakeAutoConfiguration.class)
                                .warn(
                                        "snowflake.worker-id is drawn at random at every start, by "
                                                + Messages.quote(random)
                                                + ". Two hosts that draw the same number can repeat IDs: "
                                                + odds(range(random, layout))
                                                + " Give each host a number of its own, or choose a shared store with snowflake.strategy."));
    }

    private static int range(String random, IdLayout layout) {
        Matcher bounds = Pattern.compile("(?:([0-9]{1,9}), *)?([0-9]{1,9})").matcher(random);
        return bounds.find()
                ? Integer.parseInt(bounds.group(2)) - Integer.parseInt(Objects.requireNonNullElse(bounds.group(1), "0"))
                : 1 << layout.workerBits();
    }

    private static String odds(int pool) {
        return "in this pool of " + pool + " the odds are " + percent(10, pool) + "% for 10 hosts and "
                + percent(38, pool) + "% for 38.";
    }

    private static long percent(int hosts, int pool) {
        double distinct = 1;
        for (int i = 0; i < hosts; i++) {
            distinct *= Math.max(0, 1 - (double) i / pool);
        }
        return Math.round(100 * (1 - distinct));
    }
}

package io.github.snowflakeid.autoconfigure.keys;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.autoconfigure.internal.beans.Counters;
import io.github.snowflakeid.autoconfigure.internal.beans.Generators;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.run.Platform;
import io.github.snowflakeid.persistence.internal.columns.ColumnType;
import io.github.snowflakeid.persistence.internal.columns.MappedSchema;
import io.github.snowflakeid.persistence.internal.columns.MappedSchema.IdColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.ApplicationContextEvent;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.ContextRefreshedEvent;

/**
 * Logs an error for each column that is too narrow for its IDs, and never stops start-up. It looks on a thread of its own, so
 * that start-up does not wait. An application that ends at once waits for it instead, within a limit.
 */
@Configuration(proxyBeanMethods = false)
class ColumnCheck implements ApplicationListener<ApplicationContextEvent> {

    private static final Log LOG = LogFactory.getLog(ColumnCheck.class);
    private static final int QUERY_SECONDS = 2;
    private static final int TOTAL_SECONDS = 5;

    private final ApplicationContext context;
    private volatile boolean abandoned;
    private volatile BooleanSupplier isOver = () -> true;

    ColumnCheck(ApplicationContext context) {
        this.context = context;
    }

    @Override
    public void onApplicationEvent(ApplicationContextEvent event) {
        if (context.equals(event.getApplicationContext()) && event instanceof ContextRefreshedEvent) {
            begin();
        } else if (context.equals(event.getApplicationContext()) && event instanceof ContextClosedEvent) {
            Platform.JVM.await(isOver, TOTAL_SECONDS * 1000L);
            abandoned = true;
        }
    }

    private void begin() {
        try {
            List<MappedSchema> schemas = context.getBeansOfType(MappedSchema.Finder.class).values().stream()
                    .<MappedSchema>flatMap(finder -> finder.find().stream())
                    .toList();
            if (!schemas.isEmpty()) {
                start(schemas, layouts(), Counters.beanNames(context).keySet());
            }

        } catch (RuntimeException | LinkageError e) {
            LOG.debug("The widths of the ID columns were not checked.", e);
        }
    }

    /** By the name in the annotation. A user's own kind of generator has no layout. */
    private Map<String, IdLayout> layouts() {
        Map<String, IdLayout> layouts = new HashMap<>();
        if (Generators.unnamed(context) instanceof SnowflakeGenerator generator) {
            layouts.put("", generator.layout());
            layouts.put(Generators.DEFAULT, generator.layout());
        }
        Generators.beanNames(context).forEach((name, bean) -> {
            if (context.isSingleton(bean) && context.getBean(bean) instanceof SnowflakeGenerator generator) {
                layouts.put(name, generator.layout());
            }
        });
        return layouts;
    }

    private void start(List<MappedSchema> schemas, Map<String, IdLayout> layouts, Set<String> counters) {
        Future<?> checked = Platform.JVM.call(
                "snowflake-column-check",
                Executors.callable(() -> schemas.forEach(schema -> check(schema, layouts, counters))));
        long end = Platform.JVM.uptimeMillis() + TOTAL_SECONDS * 1000L;
        isOver = () -> checked.isDone() || Platform.JVM.uptimeMillis() > end;
    }

    private void check(MappedSchema schema, Map<String, IdLayout> layouts, Set<String> counters) {
        try {
            // Only the application knows how far a counter will count.
            List<IdColumn> columns = schema.columns().stream()
                    .filter(column -> !counters.contains(column.key().generator()))
                    .toList();
            if (!columns.isEmpty() && !abandoned) {
                schema.withConnection(connection -> columns.stream()
                        .takeWhile(column -> !abandoned)
                        .forEach(column -> check(connection, column, layouts)));
            }
        } catch (SQLException | RuntimeException | LinkageError e) {
            LOG.debug("The widths of the ID columns were not checked.", e);
        }
    }

    private static void check(Connection connection, IdColumn column, Map<String, IdLayout> layouts) {
        // Hibernate maps a view or a hierarchy of tables to a query, which nobody can alter.
        if (column.table().startsWith("(")) {
            return;
        }
        try {
            ColumnType type = ColumnType.read(connection, column, QUERY_SECONDS);
            if (type.isTooNarrow(layouts.get(column.key().generator()))) {
                LOG.error(Messages.of(
                        "The " + nameOf(column) + " is " + type.describe() + ", too narrow for the IDs of "
                                + column.key().member() + ". Inserts will fail, or store another value.",
                        "Widen it together with its foreign keys: " + type.widening() + ";"));
            }
        } catch (SQLException e) {
            LOG.debug("The width of the " + nameOf(column) + " was not checked.", e);
        }
    }

    private static String nameOf(IdColumn column) {
        return "column " + Messages.quote(column.name()) + " of the table " + Messages.quote(column.table());
    }
}

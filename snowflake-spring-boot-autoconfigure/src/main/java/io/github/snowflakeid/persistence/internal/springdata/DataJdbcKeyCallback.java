package io.github.snowflakeid.persistence.internal.springdata;

import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.persistence.internal.model.KeyFiller;
import io.github.snowflakeid.persistence.internal.model.KeySources;
import java.util.ArrayList;
import java.util.List;
import org.springframework.data.relational.core.conversion.DbAction;
import org.springframework.data.relational.core.conversion.MutableAggregateChange;
import org.springframework.data.relational.core.mapping.event.BeforeConvertCallback;
import org.springframework.data.relational.core.mapping.event.BeforeSaveCallback;

/** Spring Data JDBC's side of {@link SnowflakeId}. */
public final class DataJdbcKeyCallback implements BeforeConvertCallback<Object>, BeforeSaveCallback<Object> {

    private final KeyFiller filler;

    public DataJdbcKeyCallback(KeySources sources) {
        this.filler = new KeyFiller(sources);
    }

    /** Keys and children must be complete before Spring plans its statements. */
    @Override
    public Object onBeforeConvert(Object aggregate) {
        return filler.hasMembers(aggregate.getClass()) ? filler.fillKeysAndChildRows(aggregate) : aggregate;
    }

    /** Only the planned statements tell an insert from an update, and the root's other columns can still change. */
    @Override
    public Object onBeforeSave(Object aggregate, MutableAggregateChange<Object> change) {
        return filler.hasMembers(aggregate.getClass()) && insertsRoot(change)
                ? filler.fill(aggregate, true)
                : aggregate;
    }

    private static boolean insertsRoot(MutableAggregateChange<Object> change) {
        List<DbAction<?>> actions = new ArrayList<>();
        change.forEachAction(actions::add);
        return actions.stream().anyMatch(DbAction.InsertRoot.class::isInstance);
    }
}

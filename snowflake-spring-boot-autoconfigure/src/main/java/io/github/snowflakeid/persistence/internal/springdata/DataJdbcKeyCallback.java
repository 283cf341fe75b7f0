package io.github.snowflakeid.persistence.internal.springdata;

import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.persistence.internal.model.KeyFiller;
import io.github.snowflakeid.persistence.internal.model.KeySources;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jdbc.core.convert.DataAccessStrategy;
import org.springframework.data.relational.core.conversion.DbAction;
import org.springframework.data.relational.core.conversion.MutableAggregateChange;
import org.springframework.data.relational.core.mapping.event.AfterDeleteCallback;
import org.springframework.data.relational.core.mapping.event.AfterSaveCallback;
import org.springframework.data.relational.core.mapping.event.BeforeConvertCallback;
import org.springframework.data.relational.core.mapping.event.BeforeSaveCallback;

/** Spring Data JDBC's side of {@link SnowflakeId}. */
public final class DataJdbcKeyCallback
        implements BeforeConvertCallback<Object>,
                BeforeSaveCallback<Object>,
                AfterSaveCallback<Object>,
                AfterDeleteCallback<Object> {

    private final KeyFiller upserts = KeyFiller.refusing("an upsert");
    private final KeyFiller filler;
    private final DataJdbcSeries series;

    /** The supplier gives null unless it is plain which database holds the aggregates. */
    public DataJdbcKeyCallback(KeySources sources, Supplier<@Nullable DataAccessStrategy> database) {
        this.filler = new KeyFiller(sources);
        this.series = new DataJdbcSeries(filler, database);
    }

    /** Keys and children must be complete before Spring plans its statements. */
    @Override
    public Object onBeforeConvert(Object aggregate) {
        return filler.hasMembers(aggregate.getClass())
                ? filler.fillKeysAndChildRows(aggregate, series.numbersToKeep(aggregate))
                : aggregate;
    }

    /** Only the planned statements tell an insert from an update, and the root's other columns can still change. */
    @Override
    public Object onBeforeSave(Object aggregate, MutableAggregateChange<Object> change) {
        if (!filler.hasMembers(aggregate.getClass())) {
            return aggregate;
        }
        List<DbAction<?>> actions = new ArrayList<>();
        change.forEachAction(actions::add);
        // The action is named, because Spring Data has it only from 4.1.
        if (actions.stream()
                .anyMatch(action -> action.getClass().getSimpleName().equals("UpsertRoot"))) {
            return upserts.fill(aggregate, true);
        }
        if (actions.stream().anyMatch(DbAction.InsertRoot.class::isInstance)) {
            return filler.fill(aggregate, true);
        }
        series.beforeUpdate(aggregate);
        return aggregate;
    }

    @Override
    public Object onAfterSave(Object aggregate) {
        filler.seriesIn(aggregate).forEach(member -> filler.ledger().inserted(member.type(), member.value()));
        return aggregate;
    }

    @Override
    public Object onAfterDelete(Object aggregate) {
        filler.seriesIn(aggregate).forEach(member -> filler.ledger().deleted(member.type(), member.value()));
        return aggregate;
    }
}

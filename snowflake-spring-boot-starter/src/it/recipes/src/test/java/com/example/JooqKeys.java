package com.example;

import io.github.snowflakeid.IdGenerator;
import org.jooq.Field;
import org.jooq.RecordContext;
import org.jooq.RecordListener;

record JooqKeys(IdGenerator ids) implements RecordListener {
    @Override
    public void insertStart(RecordContext context) {
        Field<Long> key = context.record().field("id", Long.class);
        if (key != null && context.record().get(key) == null) {
            context.record().set(key, ids.nextId());
        }
    }
}

package com.example;

import io.github.snowflakeid.IdGenerator;
import org.jooq.Field;
import org.jooq.RecordContext;
import org.jooq.RecordListener;

record JooqKeys(IdGenerator ids) implements RecordListener {
    @Override
    public void insertStart(RecordContext context) {
        for (Field<?> field : context.record().fields()) {
            if (field.getName().equalsIgnoreCase("id") && field.getType() == Long.class) {
                Field<Long> key = context.record().field(field.getName(), Long.class);
                Long value = context.record().get(key);
                if (value == null || value == 0) {
                    context.record().set(key, ids.nextId());
                }
            }
        }
    }

    @Override
    public void mergeStart(RecordContext context) {
        insertStart(context);
    }
}

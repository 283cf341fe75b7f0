package io.github.snowflakeid.persistence.internal;

import org.springframework.core.Ordered;
import org.springframework.data.mongodb.core.mapping.MongoMappingContext;
import org.springframework.data.mongodb.core.mapping.event.BeforeConvertCallback;

/** Fills an entity before blocking Spring Data MongoDB writes it. */
public final class MongoKeyCallback implements BeforeConvertCallback<Object>, Ordered {

    private final CallbackFiller filler;

    public MongoKeyCallback(KeySources sources) {
        this.filler = new CallbackFiller(sources, new MongoMappingContext());
    }

    @Override
    public Object onBeforeConvert(Object entity, String collection) {
        return filler.needsIds(entity) ? filler.fill(entity) : entity;
    }

    @Override
    public int getOrder() {
        return CallbackFiller.ORDER;
    }
}

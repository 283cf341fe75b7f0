package io.github.snowflakeid.persistence.internal;

import org.reactivestreams.Publisher;
import org.springframework.core.Ordered;
import org.springframework.data.mongodb.core.mapping.MongoMappingContext;
import org.springframework.data.mongodb.core.mapping.event.ReactiveBeforeConvertCallback;

/** Fills an entity before reactive Spring Data MongoDB writes it. */
public final class ReactiveMongoKeyCallback implements ReactiveBeforeConvertCallback<Object>, Ordered {

    private final ReactiveFiller filler;

    public ReactiveMongoKeyCallback(KeySources sources) {
        this.filler = new ReactiveFiller(sources, new MongoMappingContext());
    }

    @Override
    public Publisher<Object> onBeforeConvert(Object entity, String collection) {
        return filler.fill(entity);
    }

    @Override
    public int getOrder() {
        return CallbackFiller.ORDER;
    }
}

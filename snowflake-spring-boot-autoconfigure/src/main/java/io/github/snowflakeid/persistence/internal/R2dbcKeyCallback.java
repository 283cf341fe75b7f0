package io.github.snowflakeid.persistence.internal;

import org.reactivestreams.Publisher;
import org.springframework.core.Ordered;
import org.springframework.data.r2dbc.mapping.R2dbcMappingContext;
import org.springframework.data.r2dbc.mapping.event.BeforeConvertCallback;
import org.springframework.data.relational.core.sql.SqlIdentifier;

/** Fills an entity before Spring Data R2DBC writes it. */
public final class R2dbcKeyCallback implements BeforeConvertCallback<Object>, Ordered {

    private final ReactiveFiller filler;

    public R2dbcKeyCallback(KeySources sources) {
        this.filler = new ReactiveFiller(sources, new R2dbcMappingContext());
    }

    @Override
    public Publisher<Object> onBeforeConvert(Object entity, SqlIdentifier table) {
        return filler.fill(entity);
    }

    @Override
    public int getOrder() {
        return CallbackFiller.ORDER;
    }
}

package io.github.snowflakeid.autoconfigure.keys;

import io.github.snowflakeid.IdGenerator;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;

/** Finds the generator on first use. Persistence starts before it does, since the jdbc strategy needs the database. */
final class LazyIdGenerator implements IdGenerator {

    private final BeanFactory beans;
    private volatile @Nullable IdGenerator generator;

    LazyIdGenerator(BeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public long nextId() {
        IdGenerator found = generator;
        if (found == null) {
            found = beans.getBean(IdGenerator.class);
            generator = found;
        }
        return found.nextId();
    }
}

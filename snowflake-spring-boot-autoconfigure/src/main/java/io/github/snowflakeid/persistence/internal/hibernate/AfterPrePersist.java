package io.github.snowflakeid.persistence.internal.hibernate;

import java.util.function.Consumer;
import org.hibernate.jpa.event.spi.CallbackRegistry;
import org.hibernate.jpa.event.spi.CallbackType;

/** Adds a step behind an entity's {@code @PrePersist} callbacks, so that a value which they set counts as preset. */
record AfterPrePersist(CallbackRegistry callbacks, Consumer<Object> step) implements CallbackRegistry {

    @Override
    public void preCreate(Object entity) {
        callbacks.preCreate(entity);
        step.accept(entity);
    }

    @Override
    public boolean hasRegisteredCallbacks(Class<?> type, CallbackType callback) {
        return callbacks.hasRegisteredCallbacks(type, callback);
    }

    @Override
    public void postCreate(Object entity) {
        callbacks.postCreate(entity);
    }

    @Override
    public boolean preUpdate(Object entity) {
        return callbacks.preUpdate(entity);
    }

    @Override
    public void postUpdate(Object entity) {
        callbacks.postUpdate(entity);
    }

    @Override
    public void preRemove(Object entity) {
        callbacks.preRemove(entity);
    }

    @Override
    public void postRemove(Object entity) {
        callbacks.postRemove(entity);
    }

    @Override
    public boolean postLoad(Object entity) {
        return callbacks.postLoad(entity);
    }

    @Override
    public void release() {
        callbacks.release();
    }
}

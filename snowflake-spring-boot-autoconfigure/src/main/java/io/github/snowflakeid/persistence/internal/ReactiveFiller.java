package io.github.snowflakeid.persistence.internal;

import org.springframework.data.mapping.context.AbstractMappingContext;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Takes IDs on a thread that may wait. */
final class ReactiveFiller {

    private final CallbackFiller filler;

    ReactiveFiller(KeySources sources, AbstractMappingContext<?, ?> own) {
        this.filler = new CallbackFiller(sources, own);
    }

    /** It leaves any thread, because MongoDB's driver does not mark its event loops as non-blocking. */
    Mono<Object> fill(Object entity) {
        return filler.needsIds(entity)
                ? Mono.fromCallable(() -> filler.fill(entity)).subscribeOn(Schedulers.boundedElastic())
                : Mono.just(entity);
    }
}

package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.json.internal.model.IdModule;
import io.github.snowflakeid.json.internal.model.StringIdSwitch;
import java.util.Collection;
import java.util.List;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.web.method.HandlerMethod;

/** Prepares what reads and writes a web stack's bodies, after the application has set it up and before the server starts. */
public abstract class Bodies implements SmartInitializingSingleton, ApplicationListener<ContextRefreshedEvent> {

    private final ApplicationContext own;

    Bodies(ApplicationContext own) {
        this.own = own;
    }

    abstract void install(ApplicationContext context, Collection<IdModule> modules);

    @Override
    public void afterSingletonsInstantiated() {
        install(own, own.getBeansOfType(IdModule.class).values());
    }

    /** A child context, such as that of a second dispatcher servlet, has adapters of its own. */
    @Override
    public void onApplicationEvent(ContextRefreshedEvent event) {
        if (!own.equals(event.getApplicationContext())) {
            install(event.getApplicationContext(), own.getBeansOfType(IdModule.class).values());
        }
    }

    final void check(List<BodyCodec> codecs, Collection<HandlerMethod> handlers) {
        BodyCodec.check(
                codecs,
                handlers,
                own.getBeansOfType(StringIdSwitch.class).values().stream().anyMatch(StringIdSwitch::enabled));
    }
}

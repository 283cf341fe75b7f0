package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.internal.model.IdModule;
import io.github.snowflakeid.json.internal.model.StringIdSwitch;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.PropertyAccessor;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextRefreshedEvent;

/**
 * Installs IDs in one web stack. It works on the stack's own beans, after the application has set them up and before the
 * server starts, so it does not matter whose configuration made them. {@link ControllerCheck} refuses what cannot work,
 * {@link Binders} covers paths, parameters and forms, and {@link JacksonCodecs} covers bodies.
 */
public abstract class WebIds implements SmartInitializingSingleton, ApplicationListener<ContextRefreshedEvent> {

    /**
     * The application's settings and beans.
     *
     * @param idsInUse whether the application may declare an ID, which can take long to find out
     */
    public record Setup(
            PublicIds publicIds,
            boolean hasKeys,
            BooleanSupplier idsInUse,
            StringIdSwitch strings,
            UnsafeNumbers rule,
            List<IdModule> modules,
            List<UnsafeNumbers.Net> nets) {}

    private final ApplicationContext own;
    final Setup setup;
    final Binders binders;
    final JacksonCodecs codecs;

    WebIds(ApplicationContext own, Setup setup) {
        this.own = own;
        this.setup = setup;
        this.binders = new Binders(setup.publicIds());
        this.codecs = new JacksonCodecs(setup);
    }

    abstract void install(ApplicationContext context);

    @Override
    public void afterSingletonsInstantiated() {
        install(own);
    }

    /** A child context, such as that of a second dispatcher servlet, has adapters of its own. */
    @Override
    public void onApplicationEvent(ContextRefreshedEvent event) {
        if (!own.equals(event.getApplicationContext())) {
            install(event.getApplicationContext());
        }
    }

    static <T> Collection<T> beans(ApplicationContext context, Class<T> type) {
        return context.getBeansOfType(type).values();
    }

    /** Functional endpoints and Spring Boot's error handler have a setter for their codecs, but no getter. */
    @SuppressWarnings("unchecked")
    static <T> void replace(ApplicationContext context, Class<?> type, String property, UnaryOperator<T> change) {
        for (Object bean : beans(context, type)) {
            BeanWrapper setters = new BeanWrapperImpl(bean);
            PropertyAccessor fields = new DirectFieldAccessor(bean);
            if (setters.isWritableProperty(property)
                    && fields.isReadableProperty(property)
                    && fields.getPropertyValue(property) instanceof List<?> codecs) {
                setters.setPropertyValue(
                        property, ((List<T>) codecs).stream().map(change).toList());
            }
        }
    }

    static boolean isActuator(Class<?> handler) {
        return handler.getName().startsWith("org.springframework.boot.")
                && handler.getName().contains(".actuate.");
    }
}

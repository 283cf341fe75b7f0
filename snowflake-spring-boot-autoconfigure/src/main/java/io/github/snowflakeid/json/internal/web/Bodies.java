package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.json.JsonStringId;
import io.github.snowflakeid.json.internal.model.IdModule;
import io.github.snowflakeid.json.internal.model.StringIdSwitch;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.PropertyAccessor;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.core.ResolvableType;
import org.springframework.http.MediaType;
import org.springframework.web.method.HandlerMethod;

/**
 * Prepares what reads and writes a web stack's bodies, after the application has set it up and before the server starts.
 * Every mapper gets our module, and those that write replies get the net for {@link UnsafeNumbers}.
 */
public abstract class Bodies implements SmartInitializingSingleton, ApplicationListener<ContextRefreshedEvent> {

    private final ApplicationContext own;
    private final List<IdModule> modules;
    private final List<UnsafeNumbers.Net> nets;
    private final UnsafeNumbers rule;

    /** What stands for each converter or encoder that is done. Several of Spring's lists can hold the same one. */
    private final IdentityHashMap<Object, Object> done = new IdentityHashMap<>();

    Bodies(ApplicationContext own, UnsafeNumbers rule, List<IdModule> modules, List<UnsafeNumbers.Net> nets) {
        this.own = own;
        this.rule = rule;
        this.modules = modules;
        this.nets = rule.mode() == UnsafeNumbers.Mode.IGNORE ? List.of() : nets;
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

    /** Spring Boot gives the module to its own mappers, but not to others, as under {@code @EnableWebMvc}. */
    final Object withModule(Object mapper) {
        Object changed = mapper;
        for (IdModule module : modules) {
            changed = module.addTo(changed);
        }
        return changed;
    }

    /** Returns what writes replies in the place of this converter or encoder. */
    @SuppressWarnings("unchecked")
    final <T> T forReplies(T codec, BooleanSupplier applies, boolean unshared) {
        UnaryOperator<Object> change = mapper -> {
            Object changed = withModule(mapper);
            for (UnsafeNumbers.Net net : nets) {
                changed = net.around(changed, rule, applies);
            }
            return changed;
        };
        T changed = done.containsKey(codec) ? (T) done.get(codec) : JacksonCodecs.with(codec, change, unshared);
        if (changed == null) {
            return codec;
        }
        done.put(codec, changed);
        done.put(changed, changed);
        return changed;
    }

    /** Functional endpoints and Spring Boot's error handler have a setter for their codecs, but no getter. */
    @SuppressWarnings("unchecked")
    static <T> void replace(ApplicationContext context, Class<?> type, String property, UnaryOperator<T> change) {
        for (Object bean : context.getBeansOfType(type).values()) {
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

    /** Stops start-up where an annotation or a setting could not take effect. */
    final void check(List<BodyCodec> codecs, Collection<HandlerMethod> handlers, Predicate<ResolvableType> quotable) {
        for (HandlerMethod handler : handlers) {
            if (handler.hasMethodAnnotation(JsonStringId.class)
                    && !quotable.test(ResolvableType.forMethodParameter(handler.getReturnType()))) {
                throw new IllegalStateException(Messages.of(
                        "@JsonStringId cannot work on " + handler + ".",
                        "Remove it, and return a record with a @JsonStringId property, or a String."));
            }
        }
        BodyCodec.check(codecs, handlers);
        BodyCodec.first(codecs, Map.class, MediaType.APPLICATION_JSON)
                .map(BodyCodec::engine)
                .filter(writer -> !done.containsKey(writer))
                .ifPresent(writer -> checkOutsideTheNet(writer.getClass()));
    }

    private void checkOutsideTheNet(Class<?> writer) {
        String cause = ", because " + writer.getName() + " writes this application's JSON.";
        if (BodyCodec.isBlind(writer)
                && own.getBeansOfType(StringIdSwitch.class).values().stream().anyMatch(StringIdSwitch::enabled)) {
            throw new IllegalStateException(Messages.of(
                    "snowflake.json.string-ids cannot work" + cause,
                    "Let Jackson write it. Or remove the setting, and make that library write each ID as a string."));
        }
        String message = Messages.of(
                "snowflake.json.unsafe-numbers cannot catch a raw or rounded ID" + cause,
                "Let Spring's own Jackson converter or encoder write it. Or declare each ID as a String, and set snowflake.json.unsafe-numbers=ignore.");
        if (rule.mode() == UnsafeNumbers.Mode.FAIL) {
            throw new IllegalStateException(message);
        }
        if (rule.mode() != UnsafeNumbers.Mode.IGNORE) {
            LogFactory.getLog(Bodies.class).warn(message);
        }
    }
}

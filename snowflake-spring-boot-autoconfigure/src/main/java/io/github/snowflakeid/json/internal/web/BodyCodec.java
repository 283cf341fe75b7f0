package io.github.snowflakeid.json.internal.web;

import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.json.JsonStringId;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.json.internal.model.Declarations;
import io.github.snowflakeid.json.internal.model.DeclaredProperty;
import io.github.snowflakeid.json.internal.model.IdModule;
import java.lang.annotation.Annotation;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.http.HttpEntity;
import org.springframework.http.MediaType;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestPart;
import org.springframework.web.method.HandlerMethod;

/** A message converter of Spring MVC, or a reader or writer of WebFlux, in the order in which Spring asks them. */
record BodyCodec(Object engine, List<MediaType> mediaTypes, BiPredicate<Class<?>, MediaType> handles) {

    /** Libraries that write an object's fields and know none of our annotations. */
    private static final Pattern BLIND =
            Pattern.compile("Gson|Jsonb|FastJson|Fastjson|KotlinSerialization|Jaxb2|Moshi");

    private static final boolean JACKSON =
            ClassUtils.isPresent("com.fasterxml.jackson.annotation.JsonIdentityInfo", BodyCodec.class.getClassLoader());

    /** Gives the module to the mappers that Spring Boot did not make, as under {@code @EnableWebMvc}. */
    void add(Collection<IdModule> modules) {
        ReflectionUtils.doWithFields(
                engine.getClass(),
                field -> {
                    ReflectionUtils.makeAccessible(field);
                    for (IdModule module : modules) {
                        Object mapper = field.get(engine);
                        if (mapper != null) {
                            field.set(engine, module.addTo(mapper));
                        }
                    }
                },
                field -> field.getDeclaringClass().getName().startsWith("org.springframework.")
                        && field.getType().getName().endsWith(".databind.ObjectMapper")
                        && !Modifier.isStatic(field.getModifiers()));
    }

    /** Stops start-up if a body with an annotated ID would pass through something that ignores the annotation. */
    static void check(List<BodyCodec> codecs, Collection<HandlerMethod> handlers, boolean stringIds) {
        List<BodyCodec> blind = codecs.stream()
                .filter(codec -> isBlind(codec.engine.getClass()))
                .toList();
        for (BodyCodec codec : blind) {
            if (stringIds && codec.isFirstOf(codecs, Object.class, MediaType.APPLICATION_JSON)) {
                LogFactory.getLog(BodyCodec.class)
                        .warn(Messages.of(
                                "snowflake.json.string-ids has no effect, because "
                                        + codec.engine.getClass().getSimpleName() + " writes this application's JSON.",
                                "Let Jackson write it, or make that library write each long ID as a string."));
            }
        }
        for (Class<?> type : Declarations.reachableFrom(
                handlers.stream().flatMap(BodyCodec::bodiesOf).toList())) {
            if (JACKSON) {
                DeclaredProperty.refuseAsIdentity(type, type.getAnnotation(JsonIdentityInfo.class));
            }
            for (BodyCodec codec : blind) {
                if (codec.mediaTypes.stream().anyMatch(media -> codec.isFirstOf(codecs, type, media))) {
                    refuseAnnotated(codec.engine.getClass(), type);
                }
            }
        }
    }

    private boolean isFirstOf(List<BodyCodec> codecs, Class<?> type, MediaType media) {
        return codecs.stream()
                .filter(each -> each.handles.test(type, media))
                .findFirst()
                .filter(this::equals)
                .isPresent();
    }

    static boolean isBlind(@Nullable Class<?> engine) {
        return engine != null && (BLIND.matcher(engine.getSimpleName()).find() || isBlind(engine.getSuperclass()));
    }

    static void refuseAnnotated(Class<?> engine, Class<?> body) {
        // XML has no numbers that a reader could round.
        List<Class<? extends Annotation>> ignored = engine.getSimpleName().contains("Jaxb2")
                ? List.of(PublicId.class)
                : List.of(PublicId.class, JsonStringId.class);
        Declarations.reached(ResolvableType.forClass(body), ignored).ifPresent(annotated -> {
            throw new IllegalStateException(
                    Messages.of(
                            engine.getSimpleName() + " ignores @PublicId and @JsonStringId, so it would show the ID in "
                                    + annotated.getName() + " as a number.",
                            "Let Jackson handle that type. Or declare the ID as a String, and convert it with the PublicIds bean or Long.toString."));
        });
    }

    private static Stream<ResolvableType> bodiesOf(HandlerMethod handler) {
        return Stream.concat(
                        Stream.of(handler.getReturnType()),
                        Arrays.stream(handler.getMethodParameters())
                                .filter(parameter -> parameter.hasParameterAnnotation(RequestBody.class)
                                        || parameter.hasParameterAnnotation(RequestPart.class)
                                        || HttpEntity.class.isAssignableFrom(parameter.getParameterType())))
                .map(ResolvableType::forMethodParameter);
    }
}

package io.github.snowflakeid.json.internal.web;

import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.json.JsonStringId;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.json.internal.model.Declarations;
import io.github.snowflakeid.json.internal.model.DeclaredProperty;
import java.lang.annotation.Annotation;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.http.HttpEntity;
import org.springframework.http.MediaType;
import org.springframework.util.ClassUtils;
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

    /** Stops start-up if a body with an annotated ID would pass through something that ignores the annotation. */
    static void check(List<BodyCodec> codecs, Collection<HandlerMethod> handlers) {
        List<BodyCodec> blind = codecs.stream()
                .filter(codec -> isBlind(codec.engine.getClass()))
                .toList();
        for (Class<?> type : Declarations.reachableFrom(
                handlers.stream().flatMap(BodyCodec::bodiesOf).toList())) {
            if (JACKSON) {
                DeclaredProperty.refuseAsIdentity(type, type.getAnnotation(JsonIdentityInfo.class));
            }
            for (BodyCodec codec : blind) {
                if (codec.mediaTypes.stream()
                        .anyMatch(media -> first(codecs, type, media).equals(Optional.of(codec)))) {
                    refuseAnnotated(codec.engine.getClass(), type);
                }
            }
        }
    }

    static Optional<BodyCodec> first(List<BodyCodec> codecs, Class<?> type, MediaType media) {
        return codecs.stream().filter(each -> each.handles.test(type, media)).findFirst();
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

package io.github.snowflakeid.json.internal.web;

import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.PublicIdCipher;
import io.github.snowflakeid.json.JsonStringId;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.json.internal.model.Declarations;
import io.github.snowflakeid.json.internal.model.DeclaredProperty;
import io.github.snowflakeid.json.internal.model.LongTypes;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import java.lang.annotation.Annotation;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.http.HttpEntity;
import org.springframework.http.MediaType;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestPart;
import org.springframework.web.method.HandlerMethod;

/** Stops start-up where an annotation or a setting would silently leave an ID a number. */
record ControllerCheck(WebIds.Setup setup, List<HandlerMethod> handlers) {

    /** A message converter of Spring MVC, or a writer of WebFlux. */
    record Codec(Object engine, List<MediaType> mediaTypes, BiPredicate<Class<?>, MediaType> handles) {}

    /** A type parameter can be its own bound, so a search has a limit. */
    private static final int MAX_NESTING = 6;

    /** Libraries that write an object's fields and know none of our annotations. */
    private static final Pattern BLIND =
            Pattern.compile("Gson|Jsonb|FastJson|Fastjson|KotlinSerialization|Jaxb2|Moshi");

    private static final boolean JACKSON =
            ClassUtils.isPresent("com.fasterxml.jackson.annotation.JsonIdentityInfo", Codec.class.getClassLoader());

    /** Checks the annotations on the controller methods and on their parameters. */
    void checkMethods(boolean quotesStreams) {
        for (HandlerMethod handler : handlers) {
            if (handler.hasMethodAnnotation(JsonStringId.class)
                    && !StringIds.canQuote(ResolvableType.forMethodParameter(handler.getReturnType()), quotesStreams)) {
                throw new IllegalStateException(Messages.of(
                        "@JsonStringId cannot work on " + handler + ".",
                        "Remove it, and return a record with a @JsonStringId property, or a String."));
            }
            if (handler.hasMethodAnnotation(PublicId.class)) {
                throw misuse(
                        handler,
                        "does not apply to what a controller method returns",
                        "Return a record with a @PublicId property, or the text from PublicIds.encode.");
            }
            for (MethodParameter parameter : handler.getMethodParameters()) {
                checkParameter(handler, new TypeDescriptor(parameter));
            }
        }
    }

    private static void checkParameter(HandlerMethod handler, TypeDescriptor parameter) {
        PublicId annotation = parameter.getAnnotation(PublicId.class);
        if (annotation == null) {
            return;
        }
        if (parameter.hasAnnotation(RequestBody.class)
                || parameter.hasAnnotation(RequestPart.class)
                || parameter.hasAnnotation(ModelAttribute.class)) {
            throw misuse(
                    handler,
                    "does not apply to a whole body, part or model attribute",
                    "Take a record with a @PublicId property.");
        }
        if (!LongTypes.isOneOrMany(parameter.getResolvableType())) {
            throw misuse(
                    handler,
                    "is on a " + parameter.getResolvableType(),
                    "Put it on a long, or on a collection or array of them.");
        }
        try {
            PublicIdCipher.requirePrefix(annotation.value());
        } catch (IllegalArgumentException e) {
            throw misuse(handler, "has a wrong prefix", String.valueOf(e.getMessage()));
        }
    }

    private static IllegalStateException misuse(HandlerMethod handler, String problem, String action) {
        return new IllegalStateException(Messages.of("@PublicId in " + handler + " " + problem + ".", action));
    }

    /**
     * Checks what reads and writes the bodies, in the order in which Spring asks them. An application with no keys is
     * spared the walk through all its types: a codec is chosen by a class that a method names, and Jackson refuses a
     * deeper {@link JsonIdentityInfo} when it meets it.
     */
    void checkBodies(List<Codec> codecs, Predicate<Object> hasNet) {
        List<Codec> blind = codecs.stream()
                .filter(codec -> isBlind(codec.engine.getClass()))
                .toList();
        List<ResolvableType> bodies =
                handlers.stream().flatMap(ControllerCheck::bodiesOf).toList();
        Collection<Class<?>> types = setup.hasKeys()
                ? Declarations.reachableFrom(bodies)
                : bodies.stream()
                        .flatMap(body -> namedIn(body, MAX_NESTING))
                        .distinct()
                        .toList();
        for (Class<?> type : types) {
            if (JACKSON && type.isAnnotationPresent(JsonIdentityInfo.class)) {
                DeclaredProperty.refuseAsIdentity(type, type.getAnnotation(JsonIdentityInfo.class));
            }
            for (Codec codec : blind) {
                if (codec.mediaTypes.stream().anyMatch(media -> isChosen(codec, codecs, type, media))) {
                    refuseAnnotated(codec.engine.getClass(), type);
                }
            }
        }
        for (Codec codec : codecs) {
            if (!hasNet.test(codec.engine) && isChosen(codec, codecs, Map.class, MediaType.APPLICATION_JSON)) {
                checkOutsideTheNet(codec.engine.getClass());
            }
        }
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

    private static Stream<Class<?>> namedIn(ResolvableType type, int depth) {
        Stream<ResolvableType> inner =
                type.isArray() ? Stream.of(type.getComponentType()) : Stream.of(type.getGenerics());
        return depth == 0
                ? Stream.empty()
                : Stream.concat(Stream.of(type.toClass()), inner.flatMap(each -> namedIn(each, depth - 1)));
    }

    /** It asks this codec before the earlier ones, because asking Jackson makes it build serializers. */
    private static boolean isChosen(Codec codec, List<Codec> codecs, Class<?> type, MediaType media) {
        return codec.handles.test(type, media)
                && codecs.subList(0, codecs.indexOf(codec)).stream().noneMatch(each -> each.handles.test(type, media));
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

    private void checkOutsideTheNet(Class<?> writer) {
        String cause = ", because " + writer.getName() + " writes this application's JSON.";
        if (isBlind(writer) && setup.strings().enabled()) {
            throw new IllegalStateException(Messages.of(
                    "snowflake.json.string-ids cannot work" + cause,
                    "Let Jackson write it. Or remove the setting, and make that library write each ID as a string."));
        }
        String message = Messages.of(
                "snowflake.json.unsafe-numbers cannot catch a raw or rounded ID" + cause,
                "Let Spring's own Jackson converter or encoder write it. Or declare each ID as a String, and set snowflake.json.unsafe-numbers=ignore.");
        if (setup.rule().mode() == UnsafeNumbers.Mode.FAIL) {
            throw new IllegalStateException(message);
        }
        if (setup.rule().mode() != UnsafeNumbers.Mode.IGNORE) {
            LogFactory.getLog(ControllerCheck.class).warn(message);
        }
    }
}

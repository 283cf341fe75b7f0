package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.PublicIdCipher;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.json.internal.model.Declarations;
import io.github.snowflakeid.json.internal.model.IdTexts;
import io.github.snowflakeid.json.internal.model.LongTypes;
import java.util.Arrays;
import org.springframework.core.MethodParameter;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestPart;
import org.springframework.web.method.HandlerMethod;

/** Finds, at start-up, the annotations on a controller method that would silently leave an ID a number. */
final class ControllerCheck {

    private ControllerCheck() {}

    static void check(HandlerMethod handler) {
        if (handler.hasMethodAnnotation(PublicId.class)) {
            throw misuse(
                    handler,
                    "does not apply to what a controller method returns",
                    "Return a record with a @PublicId property, or the text from PublicIds.encode.");
        }
        for (MethodParameter parameter : handler.getMethodParameters()) {
            check(handler, new TypeDescriptor(parameter));
        }
    }

    private static void check(HandlerMethod handler, TypeDescriptor parameter) {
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

    /** Whether a parameter, or a field that a parameter's class declares, is a public or typed ID that a binder reads. */
    static boolean takesPublicId(HandlerMethod handler) {
        return Arrays.stream(handler.getMethodParameters())
                .filter(parameter -> !parameter.hasParameterAnnotation(RequestBody.class))
                .anyMatch(parameter -> IdTexts.isDeclared(new TypeDescriptor(parameter))
                        || Declarations.findAny(parameter.getParameterType(), PublicId.class) != null);
    }

    private static IllegalStateException misuse(HandlerMethod handler, String problem, String action) {
        return new IllegalStateException(Messages.of("@PublicId in " + handler + " " + problem + ".", action));
    }
}

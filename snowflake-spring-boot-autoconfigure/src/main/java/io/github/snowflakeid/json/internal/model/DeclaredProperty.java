package io.github.snowflakeid.json.internal.model;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.json.JsonStringId;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.persistence.SnowflakeId;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Member;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotation;

/**
 * A JSON property as it is declared, and what follows from that for either Jackson.
 *
 * @param index which parameter of the member it is, or -1
 * @param annotations finds one among those that Jackson has merged from the field, accessors, parameter and mix-ins
 * @param depth as {@link LongTypes#depthOf} gives it
 */
public record DeclaredProperty(
        Member member, int index, Function<Class<? extends Annotation>, @Nullable Annotation> annotations, int depth) {

    public @Nullable IdForm publicId(PublicIds ids) {
        return IdForm.of(ids, find(PublicId.class), depth, toString());
    }

    /** Whether to write strings, given that the property has no serializer of its own. */
    public boolean isString(StringIdSwitch strings) {
        if (annotations.apply(JsonFormat.class) != null) {
            return false;
        }
        return find(JsonStringId.class) != null
                || (depth != LongTypes.NOT_LONGS
                        && find(JsonValue.class) == null
                        && strings.covers(name(), find(SnowflakeId.class) != null));
    }

    /** Whether this is the {@code JsonSerialize} of either Jackson, and chooses how the value is written. */
    public static boolean namesSerializer(@Nullable Annotation annotation) {
        return annotation != null
                && annotation.annotationType().getSimpleName().equals("JsonSerialize")
                && Stream.of("using", "contentUsing", "converter", "contentConverter")
                        .anyMatch(MergedAnnotation.from(annotation)::hasNonDefaultValue);
    }

    /** Jackson writes a reference with the serializer of the ID's type, which knows nothing of the property. */
    public static void refuseAsIdentity(Class<?> type, @Nullable JsonIdentityInfo identity) {
        if (identity == null || identity.generator() != ObjectIdGenerators.PropertyGenerator.class) {
            return;
        }
        ResolvableType id = Declarations.propertiesOf(type).get(identity.property());
        if (id == null
                ? Declarations.findAny(type, PublicId.class) != null
                : !ValueClasses.isTypedId(id.toClass())
                        && Declarations.find(type, identity.property(), PublicId.class) != null) {
            throw new IllegalArgumentException(Messages.of(
                    "@JsonIdentityInfo would show the raw ID of the @PublicId in " + type.getName() + ".",
                    IdForm.WAY_OUT));
        }
    }

    private <A extends Annotation> @Nullable A find(Class<A> type) {
        A found = type.cast(annotations.apply(type));
        if (found == null && index < 0) {
            found = AnnotatedElementUtils.findMergedAnnotation((AnnotatedElement) member, type);
        }
        return found != null || depth == LongTypes.NOT_LONGS
                ? found
                : Declarations.find(member.getDeclaringClass(), name(), type);
    }

    private String name() {
        return Declarations.propertyOf(member, index);
    }

    @Override
    public String toString() {
        return member.getDeclaringClass().getName() + "." + name();
    }
}

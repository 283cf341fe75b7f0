package io.github.snowflakeid.json;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Shows a {@code long} to the outside as its {@link io.github.snowflakeid.PublicIds public ID}, and accepts nothing else
 * for it. Put it on a JSON property, a path variable or a request parameter, or on a collection of them. On a
 * record of one {@code long}, as in {@code @PublicId("ord") record OrderId(long value) {}}, it applies wherever that
 * record is used.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER, ElementType.TYPE, ElementType.ANNOTATION_TYPE})
@JacksonAnnotationsInside
@PublicIdInJackson
public @interface PublicId {

    /** {@return the kind of thing, such as {@code ord}} It has 1 to 16 of {@code a-z} and {@code 0-9}. */
    String value();
}

package io.github.snowflakeid.json;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Writes a {@code long} as a JSON string, because JavaScript rounds numbers above 2^53. Reading accepts a string or a
 * number. Works with Jackson 2 and 3, also on collections, arrays, {@code Optional}, map values and wrappers. On a
 * record of one {@code long}, it makes that record one string wherever it is used.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER, ElementType.TYPE, ElementType.ANNOTATION_TYPE})
@JacksonAnnotationsInside
@StringIdInJackson
public @interface JsonStringId {}

package io.github.snowflakeid.json;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonFormat;
import io.github.snowflakeid.json.internal.jackson2.Jackson2StringWriter;
import io.github.snowflakeid.json.internal.jackson2.Jackson2TypedId;
import io.github.snowflakeid.json.internal.jackson3.Jackson3StringWriter;
import io.github.snowflakeid.json.internal.jackson3.Jackson3TypedId;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * What {@link JsonStringId} means to Jackson. The compiler warns about an annotation that has values and whose class is
 * absent, but it does not open an annotation that has none, such as this one. Jackson does open it.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.ANNOTATION_TYPE)
@JacksonAnnotationsInside
@JsonFormat(shape = JsonFormat.Shape.STRING)
@com.fasterxml.jackson.databind.annotation.JsonSerialize(
        using = Jackson2StringWriter.class,
        keyUsing = Jackson2TypedId.KeyWriter.class)
@com.fasterxml.jackson.databind.annotation.JsonValueInstantiator(Jackson2TypedId.Creator.class)
@tools.jackson.databind.annotation.JsonSerialize(
        using = Jackson3StringWriter.class,
        keyUsing = Jackson3TypedId.KeyWriter.class)
@tools.jackson.databind.annotation.JsonValueInstantiator(Jackson3TypedId.Creator.class)
@interface StringIdInJackson {}

package io.github.snowflakeid.json;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonFormat;
import io.github.snowflakeid.json.internal.jackson2.Jackson2Readers;
import io.github.snowflakeid.json.internal.jackson2.Jackson2Writers;
import io.github.snowflakeid.json.internal.jackson3.Jackson3Readers;
import io.github.snowflakeid.json.internal.jackson3.Jackson3Writers;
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
        using = Jackson2Writers.Strings.class,
        keyUsing = Jackson2Writers.Key.class)
@com.fasterxml.jackson.databind.annotation.JsonValueInstantiator(Jackson2Readers.Digits.class)
@tools.jackson.databind.annotation.JsonSerialize(
        using = Jackson3Writers.Strings.class,
        keyUsing = Jackson3Writers.Key.class)
@tools.jackson.databind.annotation.JsonValueInstantiator(Jackson3Readers.Digits.class)
@interface StringIdInJackson {}

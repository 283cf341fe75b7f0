package io.github.snowflakeid.json;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import io.github.snowflakeid.json.internal.jackson2.Jackson2Readers;
import io.github.snowflakeid.json.internal.jackson2.Jackson2Writers;
import io.github.snowflakeid.json.internal.jackson3.Jackson3Readers;
import io.github.snowflakeid.json.internal.jackson3.Jackson3Writers;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a mapper that lacks our module fail on a {@link PublicId}, so that it never shows or takes the raw ID. It stands
 * apart for the same reason as {@link StringIdInJackson}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.ANNOTATION_TYPE)
@JacksonAnnotationsInside
@com.fasterxml.jackson.databind.annotation.JsonSerialize(
        using = Jackson2Writers.Hidden.class,
        keyUsing = Jackson2Writers.Hidden.class)
@com.fasterxml.jackson.databind.annotation.JsonDeserialize(using = Jackson2Readers.Hidden.class)
@tools.jackson.databind.annotation.JsonSerialize(
        using = Jackson3Writers.Hidden.class,
        keyUsing = Jackson3Writers.Hidden.class)
@tools.jackson.databind.annotation.JsonDeserialize(using = Jackson3Readers.Hidden.class)
@interface PublicIdInJackson {}

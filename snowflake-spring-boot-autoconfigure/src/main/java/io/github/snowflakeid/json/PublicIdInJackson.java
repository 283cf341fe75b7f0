package io.github.snowflakeid.json;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import io.github.snowflakeid.json.internal.jackson2.Jackson2PublicId;
import io.github.snowflakeid.json.internal.jackson3.Jackson3PublicId;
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
        using = Jackson2PublicId.Writer.class,
        keyUsing = Jackson2PublicId.Writer.class)
@com.fasterxml.jackson.databind.annotation.JsonDeserialize(using = Jackson2PublicId.Reader.class)
@tools.jackson.databind.annotation.JsonSerialize(
        using = Jackson3PublicId.Writer.class,
        keyUsing = Jackson3PublicId.Writer.class)
@tools.jackson.databind.annotation.JsonDeserialize(using = Jackson3PublicId.Reader.class)
@interface PublicIdInJackson {}

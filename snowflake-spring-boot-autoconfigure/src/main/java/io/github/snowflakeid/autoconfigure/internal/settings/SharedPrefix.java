package io.github.snowflakeid.autoconfigure.internal.settings;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks properties whose prefix other libraries use too, so that an unknown key under it is not always a mistake. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface SharedPrefix {}

package io.github.snowflakeid.testing;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.boot.test.autoconfigure.web.reactive.WebFluxTest;

/** Boot 3's test slice, whose package differs between the lines. */
@Retention(RetentionPolicy.RUNTIME)
@WebFluxTest
public @interface WebFluxSlice {}

package io.github.snowflakeid.testing;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;

/** Boot 4's test slice, whose package differs between the lines. */
@Retention(RetentionPolicy.RUNTIME)
@DataJpaTest
public @interface DataJpaSlice {}

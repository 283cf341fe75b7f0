package io.github.snowflakeid.testing;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.boot.test.autoconfigure.data.r2dbc.DataR2dbcTest;

/** Boot 3 and Boot 4 keep this annotation in different packages. */
@Retention(RetentionPolicy.RUNTIME)
@DataR2dbcTest
public @interface R2dbcSlice {}

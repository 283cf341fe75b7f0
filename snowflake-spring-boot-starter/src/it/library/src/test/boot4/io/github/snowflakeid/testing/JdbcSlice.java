package io.github.snowflakeid.testing;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.boot.jdbc.test.autoconfigure.JdbcTest;

/** Boot 4's test slice, whose package differs between the lines. */
@Retention(RetentionPolicy.RUNTIME)
@JdbcTest
public @interface JdbcSlice {}

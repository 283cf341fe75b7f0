package io.github.snowflakeid.testing;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.boot.test.autoconfigure.jdbc.JdbcTest;

/** Boot 3's test slice, whose package differs between the lines. */
@Retention(RetentionPolicy.RUNTIME)
@JdbcTest
public @interface JdbcSlice {}

package io.github.snowflakeid.testing;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.boot.data.jdbc.test.autoconfigure.DataJdbcTest;

/** Boot 4's test slice, whose package differs between the lines. */
@Retention(RetentionPolicy.RUNTIME)
@DataJdbcTest
public @interface DataJdbcSlice {}

package com.example;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.boot.test.autoconfigure.data.jdbc.DataJdbcTest;

/** Boot 3 and Boot 4 keep this annotation in different packages. */
@Retention(RetentionPolicy.RUNTIME)
@DataJdbcTest(properties = {"snowflake.worker-id=7", "snowflake.state-directory=target/marks"})
@interface Slice {}

package io.github.snowflakeid.testing;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.boot.test.autoconfigure.data.mongo.DataMongoTest;

/** Boot 3 and Boot 4 keep this annotation in different packages. */
@Retention(RetentionPolicy.RUNTIME)
@DataMongoTest
public @interface MongoSlice {}

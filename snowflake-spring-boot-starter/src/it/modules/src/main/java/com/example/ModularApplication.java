package com.example;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.persistence.SnowflakeId;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Uses types of both jars from the module path, and fails the build if it cannot. */
@SpringBootApplication(proxyBeanMethods = false)
public class ModularApplication {

    static class Order {
        @SnowflakeId
        long id;
    }

    public static void main(String[] arguments) throws NoSuchFieldException {
        try (var context = SpringApplication.run(
                ModularApplication.class, "--snowflake.worker-id=7", "--snowflake.state-directory=target/state")) {
            long id = context.getBean(IdGenerator.class).nextId();
            if (context.getBean(IdLayout.class).decode(id).workerId() != 7) {
                throw new AssertionError(id + " is not an ID of the configured generator.");
            }
        }
        if (!Order.class.getDeclaredField("id").isAnnotationPresent(SnowflakeId.class)
                || !SnowflakeId.class.getModule().isNamed()) {
            throw new AssertionError("@SnowflakeId did not come from the module path.");
        }
    }
}

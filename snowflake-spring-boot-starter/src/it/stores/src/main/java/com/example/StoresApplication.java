package com.example;

import io.github.snowflakeid.SnowflakeGenerator;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Issues an ID, prints who holds its worker ID, and exits. */
@SpringBootApplication
class StoresApplication {

    public static void main(String[] args) {
        try (ConfigurableApplicationContext context = SpringApplication.run(StoresApplication.class, args)) {
            SnowflakeGenerator ids = context.getBean(SnowflakeGenerator.class);
            System.out.println("issued " + ids.nextId() + " in the pool " + ids.workers());
        }
    }
}

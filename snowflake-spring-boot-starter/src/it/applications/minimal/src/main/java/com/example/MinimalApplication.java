package com.example;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
class MinimalApplication {

    public static void main(String[] args) {
        SpringApplication.run(MinimalApplication.class, args).close();
    }

    @Bean
    CommandLineRunner print(IdGenerator ids, IdLayout layout) {
        return args -> System.out.println("issued " + layout.decode(ids.nextId()));
    }
}

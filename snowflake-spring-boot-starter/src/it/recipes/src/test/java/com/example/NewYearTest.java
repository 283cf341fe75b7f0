package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.counter.IdCounter;
import java.time.Instant;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.annotation.Bean;

@SpringBootTest(
        properties = {
            "snowflake.strategy=memory",
            "snowflake.counters.ticket.reset=yearly",
            "snowflake.counters.ticket.format={date:yyyy}-{number}"
        })
class NewYearTest {
    static volatile Instant now = Instant.parse("2030-12-31T23:59:59Z");

    @TestConfiguration
    static class Time {
        @Bean
        InstantSource snowflakeClock() {
            return () -> now;
        }
    }

    @Test
    void ticketsBeginAgain(@Autowired IdCounter tickets) {
        assertThat(tickets.nextText()).isEqualTo("2030-1");
        now = now.plusSeconds(1);
        assertThat(tickets.nextText()).isEqualTo("2031-1");
    }
}

package com.example;

import io.github.snowflakeid.counter.IdCounters;

record Tickets(IdCounters counters) {
    String next(String tenant) {
        return counters.builder("ticket." + tenant)
                .format("T-{number:4}")
                .build()
                .nextText();
    }
}

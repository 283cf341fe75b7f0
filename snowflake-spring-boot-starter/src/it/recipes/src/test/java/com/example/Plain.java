package com.example;

import io.github.snowflakeid.SnowflakeGenerator;

class Plain {
    static long oneId() {
        try (SnowflakeGenerator ids =
                SnowflakeGenerator.builder().workerId(7).defaultStateDirectory().build()) {
            return ids.nextId();
        }
    }
}

package com.example;

import io.github.snowflakeid.IdGenerator;
import org.springframework.jdbc.core.simple.JdbcClient;

record Uploads(JdbcClient jdbc, IdGenerator ids) {
    void add(String name) {
        jdbc.sql("INSERT INTO upload (id, name) VALUES (?, ?)")
                .params(ids.nextId(), name)
                .update();
    }
}

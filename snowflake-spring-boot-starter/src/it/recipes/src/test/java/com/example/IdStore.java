package com.example;

import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.autoconfigure.SnowflakeDataSource;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.annotation.Bean;

class IdStore {
    @Bean(defaultCandidate = false)
    @SnowflakeDataSource
    @ConfigurationProperties("app.id-store")
    HikariDataSource idPool() {
        return new HikariDataSource();
    }
}

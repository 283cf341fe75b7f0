package com.example;

import io.github.snowflakeid.persistence.SnowflakeId;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
class Purchase {
    @Id
    @SnowflakeId
    Long id;

    @SnowflakeId(generator = "receipt")
    @Column(unique = true)
    String receipt;
}

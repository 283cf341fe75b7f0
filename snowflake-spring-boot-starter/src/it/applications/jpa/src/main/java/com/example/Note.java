package com.example;

import io.github.snowflakeid.persistence.SnowflakeId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
class Note {

    @Id
    @SnowflakeId
    Long id;

    @SnowflakeId(generator = "short")
    Long reference;

    @SnowflakeId(generator = "invoice")
    String invoice;
}

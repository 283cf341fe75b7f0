package com.example;

import io.github.snowflakeid.persistence.SnowflakeId;
import jakarta.persistence.*;

@Entity
class Article {
    @Id
    @SnowflakeId
    Long id; // 2136342273914864275, set when the entity is first saved
}

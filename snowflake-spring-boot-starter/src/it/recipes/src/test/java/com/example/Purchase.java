package com.example;

import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.persistence.SnowflakeId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
class Purchase {
    @Id
    @SnowflakeId
    @PublicId("ord")
    public Long id; // 2136342273914864275 in the table, "ord_4kQ7mZ2xVb9TnR1cYw8LpD" in JSON

    @SnowflakeId(generator = "invoice")
    public String invoice; // "INV-2026-000001", with no gaps
}

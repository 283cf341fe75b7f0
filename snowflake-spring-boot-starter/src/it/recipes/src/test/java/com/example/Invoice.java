package com.example;

import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.persistence.SnowflakeId;
import jakarta.persistence.*;
import java.time.LocalDate;

@Entity
@Table(uniqueConstraints = @UniqueConstraint(columnNames = {"tenant", "period", "number"}))
class Invoice {
    @Id
    @SnowflakeId
    @PublicId("inv")
    public Long id; // 2136342273914864275 in the table, "inv_4kQ7mZ2xVb9TnR1cYw8LpD" in JSON

    @Version
    Long version; // If two requests issue one draft, the second rolls back and uses up no number.

    public String tenant;

    // These are null while the invoice is a draft.
    public String period; // "2026"
    public Long number; // 1
    public String text; // "INV-2026-000001"
    public LocalDate issuedOn;
}

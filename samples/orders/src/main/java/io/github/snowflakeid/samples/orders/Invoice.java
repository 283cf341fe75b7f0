package io.github.snowflakeid.samples.orders;

import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.series.DocumentNumber;
import jakarta.persistence.AttributeOverride;
import jakarta.persistence.Column;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import jakarta.persistence.UniqueConstraint;
import jakarta.persistence.Version;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** A tenant's invoice for an order. It is a draft, with no number and no date, until it is issued. */
@Entity
@Table(uniqueConstraints = @UniqueConstraint(columnNames = {"tenant", "period", "number"}))
class Invoice {

    @EmbeddedId
    @SnowflakeId
    @AttributeOverride(name = "value", column = @Column(name = "id"))
    @SuppressWarnings("NullAway.Init") // Hibernate sets it.
    InvoiceId id;

    /** If two requests issue one draft, the second rolls back and uses up no number. */
    @Version
    long version;

    String tenant = "";
    long purchaseId;

    @Nullable
    String period;

    @Nullable
    Long number;

    @Nullable
    String text;

    @Nullable
    LocalDate issuedOn;

    Invoice() {}

    Invoice(String tenant, long purchaseId) {
        this.tenant = tenant;
        this.purchaseId = purchaseId;
    }

    void issueAs(DocumentNumber issued) {
        period = issued.period();
        number = issued.number();
        text = issued.text();
        issuedOn = issued.date();
    }
}

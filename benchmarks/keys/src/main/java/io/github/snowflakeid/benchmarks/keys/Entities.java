package io.github.snowflakeid.benchmarks.keys;

import io.github.snowflakeid.persistence.SnowflakeId;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MappedSuperclass;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.hibernate.annotations.UuidGenerator;
import org.jspecify.annotations.Nullable;

/** An order and its lines, once for each kind of key. */
final class Entities {
    private Entities() {}

    @MappedSuperclass
    static class Order {
        int customer = ThreadLocalRandom.current().nextInt(50_000);
        String status = "shipped";
    }

    @MappedSuperclass
    static class Line<O extends Order> {
        @ManyToOne(optional = false, fetch = FetchType.LAZY)
        @Nullable
        O parent;

        int product = ThreadLocalRandom.current().nextInt(1_000);
        int quantity = 2;
    }

    @Entity(name = "snowflake_order")
    static class SnowflakeOrder extends Order {
        @Id
        @SnowflakeId
        @Nullable
        Long id;
    }

    @Entity(name = "snowflake_line")
    static class SnowflakeLine extends Line<SnowflakeOrder> {
        @Id
        @SnowflakeId
        @Nullable
        Long id;
    }

    @Entity(name = "uuid7_order")
    static class Uuid7Order extends Order {
        @Id
        @UuidGenerator(style = UuidGenerator.Style.VERSION_7)
        @Nullable
        UUID id;
    }

    @Entity(name = "uuid7_line")
    static class Uuid7Line extends Line<Uuid7Order> {
        @Id
        @UuidGenerator(style = UuidGenerator.Style.VERSION_7)
        @Nullable
        UUID id;
    }

    @Entity(name = "uuid4_order")
    static class Uuid4Order extends Order {
        @Id
        @UuidGenerator(style = UuidGenerator.Style.RANDOM)
        @Nullable
        UUID id;
    }

    @Entity(name = "uuid4_line")
    static class Uuid4Line extends Line<Uuid4Order> {
        @Id
        @UuidGenerator(style = UuidGenerator.Style.RANDOM)
        @Nullable
        UUID id;
    }

    @Entity(name = "sequence_order")
    static class SequenceOrder extends Order {
        @Id
        @GeneratedValue(strategy = GenerationType.SEQUENCE)
        @Nullable
        Long id;
    }

    @Entity(name = "sequence_line")
    static class SequenceLine extends Line<SequenceOrder> {
        @Id
        @GeneratedValue(strategy = GenerationType.SEQUENCE)
        @Nullable
        Long id;
    }
}

package io.github.snowflakeid.series;

import io.github.snowflakeid.persistence.SnowflakeId;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import java.util.concurrent.atomic.AtomicLong;

/** A numbered entity, with each common kind of key. */
@MappedSuperclass
abstract class Receipt {

    static final String TOO_LONG = "longer than its column";

    private static final AtomicLong KEYS = new AtomicLong();

    @SnowflakeId(generator = "invoice")
    Long number;

    @Column(length = 10)
    String note;

    abstract Long key();

    abstract void key(Long key);

    static long newKey() {
        return KEYS.incrementAndGet();
    }

    static Receipt with(Program.Key key) {
        return switch (key) {
            case ASSIGNED -> {
                Receipt receipt = new Assigned();
                receipt.key(newKey());
                yield receipt;
            }
            case IDENTITY -> new Identity();
            case SNOWFLAKE -> new Snowflake();
        };
    }

    @Entity(name = "receipt_assigned")
    static class Assigned extends Receipt {
        @Id
        Long id;

        @Override
        Long key() {
            return id;
        }

        @Override
        void key(Long key) {
            id = key;
        }
    }

    @Entity(name = "receipt_identity")
    static class Identity extends Receipt {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        @Override
        Long key() {
            return id;
        }

        @Override
        void key(Long key) {
            id = key;
        }
    }

    @Entity(name = "receipt_snowflake")
    static class Snowflake extends Receipt {
        @Id
        @SnowflakeId
        Long id;

        @Override
        Long key() {
            return id;
        }

        @Override
        void key(Long key) {
            id = key;
        }
    }
}

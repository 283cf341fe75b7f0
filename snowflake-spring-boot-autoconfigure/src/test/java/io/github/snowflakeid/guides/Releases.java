package io.github.snowflakeid.guides;

import io.github.snowflakeid.persistence.SnowflakeId;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.SequenceGenerator;

/** The entities of the guide's application, in each of its three releases. */
final class Releases {

    private Releases() {}

    /** A purchase, which can save itself with a new customer. */
    interface Sale {
        void save(EntityManager entities);
    }

    @Entity(name = "customer")
    static class IntegerCustomer {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Integer id;

        String writer = "integer";
    }

    @Entity(name = "purchase")
    static class IntegerPurchase implements Sale {
        @Id
        @GeneratedValue(generator = "purchase_seq")
        @SequenceGenerator(name = "purchase_seq")
        Integer id;

        @ManyToOne
        IntegerCustomer customer = new IntegerCustomer();

        @Override
        public void save(EntityManager entities) {
            entities.persist(customer);
            entities.persist(this);
        }
    }

    @Entity(name = "customer")
    static class LongCustomer {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        String writer = "long";
    }

    @Entity(name = "purchase")
    static class LongPurchase implements Sale {
        @Id
        @GeneratedValue(generator = "purchase_seq")
        @SequenceGenerator(name = "purchase_seq")
        Long id;

        @ManyToOne
        LongCustomer customer = new LongCustomer();

        @Override
        public void save(EntityManager entities) {
            entities.persist(customer);
            entities.persist(this);
        }
    }

    @Entity(name = "customer")
    static class SnowflakeCustomer {
        @Id
        @SnowflakeId
        Long id;

        String writer = "snowflake";
    }

    @Entity(name = "purchase")
    static class SnowflakePurchase implements Sale {
        @Id
        @SnowflakeId
        Long id;

        @ManyToOne
        SnowflakeCustomer customer = new SnowflakeCustomer();

        @Override
        public void save(EntityManager entities) {
            entities.persist(customer);
            entities.persist(this);
        }
    }
}

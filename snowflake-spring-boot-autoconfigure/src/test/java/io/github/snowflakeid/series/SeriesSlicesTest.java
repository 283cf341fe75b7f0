package io.github.snowflakeid.series;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.testing.DataJdbcSlice;
import io.github.snowflakeid.testing.DataJpaSlice;
import io.github.snowflakeid.testing.JdbcSlice;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.session.SqlSession;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.mybatis.spring.boot.test.autoconfigure.MybatisTest;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.TestPropertySource;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Each persistence layer, in its own test slice and with no import. */
class SeriesSlicesTest {

    @ContextConfiguration(classes = Application.class)
    @TestPropertySource(
            properties = {
                "snowflake.worker-id=7",
                "snowflake.state-directory=target/marks",
                "snowflake.series.invoice.format=INV-{number:3}",
                "spring.liquibase.enabled=false",
                "spring.flyway.enabled=false",
                "spring.jpa.hibernate.ddl-auto=none"
            })
    @Transactional(propagation = Propagation.NOT_SUPPORTED)
    @DirtiesContext
    abstract static class Slice {

        @Autowired
        ApplicationContext context;

        abstract void save(Bill bill);

        @Test
        void aRollbackLeavesNoGap() {
            JdbcTemplate sql = context.getBean(JdbcTemplate.class);
            sql.execute("CREATE TABLE bill (id BIGINT PRIMARY KEY, number VARCHAR(20))");

            for (int i = 0; i < 5; i++) {
                boolean rollsBack = i % 2 == 1;
                SeriesContract.transactions(context).executeWithoutResult(transaction -> {
                    save(new Bill());
                    if (rollsBack) {
                        transaction.setRollbackOnly();
                    }
                });
            }

            assertThat(sql.queryForList("SELECT number FROM bill ORDER BY id", String.class))
                    .containsExactly("INV-001", "INV-002", "INV-003");
        }
    }

    @Nested
    @JdbcSlice
    class Jdbc extends Slice {
        private long id;

        @Override
        void save(Bill bill) {
            context.getBean(JdbcTemplate.class)
                    .update(
                            "INSERT INTO bill VALUES (?, ?)",
                            ++id,
                            SeriesContract.series(context).nextText());
        }
    }

    @Nested
    @DataJpaSlice
    class Jpa extends Slice {
        @Override
        void save(Bill bill) {
            context.getBean(EntityManager.class).persist(bill);
        }
    }

    @Nested
    @DataJdbcSlice
    class DataJdbc extends Slice {
        @Override
        void save(Bill bill) {
            context.getBean(JdbcAggregateTemplate.class).save(bill);
        }
    }

    @Nested
    @MybatisTest
    class Mybatis extends Slice {
        @Override
        void save(Bill bill) {
            SqlSession session = context.getBean(SqlSession.class);
            if (!session.getConfiguration().hasMapper(Bills.class)) {
                session.getConfiguration().addMapper(Bills.class);
            }
            session.getMapper(Bills.class).insert(bill);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @AutoConfigurationPackage
    static class Application {}

    @Entity(name = "bill")
    static class Bill {
        @jakarta.persistence.Id
        @org.springframework.data.annotation.Id
        @SnowflakeId
        Long id;

        @SnowflakeId(generator = "invoice")
        String number;
    }

    interface Bills {
        @Insert("INSERT INTO bill VALUES (#{id}, #{number})")
        void insert(Bill bill);
    }
}

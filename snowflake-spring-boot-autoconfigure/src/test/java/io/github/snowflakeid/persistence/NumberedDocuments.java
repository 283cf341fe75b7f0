package io.github.snowflakeid.persistence;

import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import io.github.snowflakeid.testing.Jpa;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Table;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.session.SqlSessionFactory;
import org.mybatis.spring.SqlSessionFactoryBean;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.data.jdbc.repository.config.AbstractJdbcConfiguration;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;

/** An application that numbers its documents from the series "invoice", through three persistence layers. */
@ImportAutoConfiguration(SnowflakeAutoConfiguration.class)
class NumberedDocuments {

    static final List<String> TABLES = List.of(
            "bill (id BIGINT PRIMARY KEY, number BIGINT, note VARCHAR(20), CHECK (id > 0))",
            "imported (id BIGINT PRIMARY KEY, number BIGINT)",
            "ticket (number BIGINT PRIMARY KEY, shop VARCHAR(20))",
            "folder (id BIGINT PRIMARY KEY, number BIGINT)",
            "sheet (id BIGINT PRIMARY KEY, folder BIGINT, folder_key INT, number BIGINT)",
            "remark (note VARCHAR(20))");

    @Bean
    LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource database) {
        return Jpa.factory(
                database,
                Map.of(),
                Bill.class,
                Imported.class,
                Stamped.class,
                Ticket.class,
                ShopTicket.class,
                ClassTicket.class);
    }

    @Bean
    JpaTransactionManager jpaTransactions(EntityManagerFactory factory) {
        return new JpaTransactionManager(factory);
    }

    @Bean
    JdbcTransactionManager jdbcTransactions(DataSource database) {
        return new JdbcTransactionManager(database);
    }

    @Bean
    NamedParameterJdbcTemplate namedParameters(DataSource database) {
        return new NamedParameterJdbcTemplate(database);
    }

    @Bean
    SqlSessionFactory sqlSessions(DataSource database) throws Exception {
        SqlSessionFactoryBean factory = new SqlSessionFactoryBean();
        factory.setDataSource(database);
        SqlSessionFactory sessions = factory.getObject();
        sessions.getConfiguration().addMapper(Bills.class);
        return sessions;
    }

    static class Aggregates extends AbstractJdbcConfiguration {}

    @Entity
    @Table(name = "bill")
    static class Bill {
        @Id
        @org.springframework.data.annotation.Id
        Long id;

        @SnowflakeId(generator = "invoice")
        Long number;

        String note;

        static Bill of(long id, Long number) {
            Bill bill = new Bill();
            bill.id = id;
            bill.number = number;
            return bill;
        }
    }

    @Entity
    @Table(name = "imported")
    static class Imported {
        @Id
        @org.springframework.data.annotation.Id
        Long id;

        @SnowflakeId(generator = "invoice", allowAssigned = true)
        Long number;

        static Imported of(long id, Long number) {
            Imported imported = new Imported();
            imported.id = id;
            imported.number = number;
            return imported;
        }
    }

    @Embeddable
    static class Stamp {
        @SnowflakeId(generator = "invoice")
        Long number;
    }

    @Entity
    @Table(name = "folder")
    static class Stamped {
        @Id
        Long id = 1L;

        @Embedded
        Stamp stamp;
    }

    @Entity
    @Table(name = "ticket")
    static class Ticket {
        @Id
        @SnowflakeId(generator = "invoice")
        long number;
    }

    @Embeddable
    static class TicketKey implements Serializable {
        private static final long serialVersionUID = 1;

        @SnowflakeId(generator = "invoice")
        Long number;

        String shop = "north";
    }

    @Entity
    @Table(name = "ticket")
    static class ShopTicket {
        @EmbeddedId
        TicketKey key = new TicketKey();
    }

    static class ClassKey implements Serializable {
        private static final long serialVersionUID = 1;

        Long number;
        String shop;
    }

    @Entity
    @Table(name = "ticket")
    @IdClass(ClassKey.class)
    static class ClassTicket {
        @Id
        @SnowflakeId(generator = "invoice")
        Long number;

        @Id
        String shop = "south";
    }

    record Sheet(
            @org.springframework.data.annotation.Id @SnowflakeId
            Long id,

            @SnowflakeId(generator = "invoice") Long number) {}

    record Cover(@SnowflakeId(generator = "invoice") Long number) {}

    record Folder(
            @org.springframework.data.annotation.Id @SnowflakeId
            Long id,

            @org.springframework.data.relational.core.mapping.Embedded.Nullable
            Cover cover,

            List<Sheet> sheets) {}

    interface Bills {
        @Insert("INSERT INTO bill (id, number) VALUES (#{id}, #{number})")
        void insert(Bill bill);

        @Insert("INSERT INTO imported (id, number) VALUES (#{id}, #{number})")
        void insertImported(Imported imported);

        @Insert("<script>INSERT INTO bill (id, number) VALUES"
                + " <foreach collection='bills' item='b' separator=','>(#{b.id}, #{b.number})</foreach></script>")
        void insertAll(@Param("bills") List<Bill> bills);

        @Insert("<script><foreach collection='bills' item='b' separator=';'>"
                + "INSERT INTO bill (id, number) VALUES (#{b.id}, #{b.number})</foreach></script>")
        void insertOneByOne(@Param("bills") List<Bill> bills);

        /** It skips rows as {@code ON CONFLICT DO NOTHING} does, in SQL that every database knows. */
        @Insert("<script>INSERT INTO bill (id, number) <foreach collection='bills' item='b' separator='UNION ALL'>"
                + " SELECT #{b.id} + 0, #{b.number} + 0 FROM remark WHERE note = #{b.note} </foreach></script>")
        void insertThoseWithARemark(@Param("bills") List<Bill> bills);

        @Insert("INSERT INTO bill (id, number) SELECT #{id}, #{number} FROM remark")
        void insertForEachRemark(Bill bill);

        @Insert("INSERT INTO remark (note) VALUES (#{note})")
        void remark(@Param("bill") Bill bill, @Param("note") String note);
    }
}

package io.github.snowflakeid.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdLayout;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.session.SqlSession;
import org.junit.jupiter.api.Test;
import org.mybatis.spring.boot.test.autoconfigure.MybatisTest;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.DirtiesContext;

@MybatisTest(
        properties = {
            "snowflake.worker-id=7",
            "snowflake.state-directory=target/marks",
            "spring.liquibase.enabled=false",
            "spring.flyway.enabled=false"
        })
@DirtiesContext
class MybatisSliceTest {

    @Test
    void theSliceNeedsNoImport(@Autowired SqlSession session, @Autowired JdbcTemplate sql) {
        sql.execute("CREATE TABLE note (id BIGINT PRIMARY KEY)");
        session.getConfiguration().addMapper(Notes.class);

        session.getMapper(Notes.class).insert(new Note());

        long id = sql.queryForObject("SELECT id FROM note", Long.class);
        assertThat(IdLayout.TWITTER.decode(id).workerId()).isEqualTo(7);
    }

    @Configuration(proxyBeanMethods = false)
    static class Application {}

    static class Note {
        @SnowflakeId
        Long id;
    }

    interface Notes {
        @Insert("INSERT INTO note VALUES (#{id})")
        void insert(Note note);
    }
}

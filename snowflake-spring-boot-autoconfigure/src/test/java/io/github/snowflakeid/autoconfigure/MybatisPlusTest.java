package io.github.snowflakeid.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import com.baomidou.mybatisplus.annotation.IdType;
import com.baomidou.mybatisplus.annotation.TableId;
import com.baomidou.mybatisplus.autoconfigure.MybatisPlusAutoConfiguration;
import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.testing.Contexts;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.apache.ibatis.session.SqlSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;

class MybatisPlusTest {

    @TempDir
    Path directory;

    static class Note {
        @TableId(type = IdType.ASSIGN_ID)
        Long id;
    }

    interface Notes extends BaseMapper<Note> {}

    @Test
    void assignedIdsComeFromOurGenerator() {
        runner().run(context ->
                assertThat(IdLayout.TWITTER.decode(insert(context)).workerId()).isEqualTo(777));
    }

    @Test
    void theUsersOwnIdentifierGeneratorWins() {
        runner().withBean(IdentifierGenerator.class, () -> entity -> 5L)
                .run(context -> assertThat(insert(context)).isEqualTo(5));
    }

    private ApplicationContextRunner runner() {
        return Contexts.runner(directory)
                .withPropertyValues("snowflake.worker-id=777")
                .withConfiguration(
                        AutoConfigurations.of(DataSourceAutoConfiguration.class, MybatisPlusAutoConfiguration.class));
    }

    private static long insert(BeanFactory context) {
        JdbcTemplate sql = new JdbcTemplate(context.getBean(DataSource.class));
        sql.execute("CREATE TABLE note (id BIGINT PRIMARY KEY)");
        SqlSession session = context.getBean(SqlSession.class);
        session.getConfiguration().addMapper(Notes.class);
        session.getMapper(Notes.class).insert(new Note());
        return sql.queryForObject("SELECT id FROM note", Long.class);
    }
}

package io.github.snowflakeid.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.baomidou.mybatisplus.annotation.IdType;
import com.baomidou.mybatisplus.annotation.TableId;
import com.baomidou.mybatisplus.annotation.TableName;
import com.baomidou.mybatisplus.autoconfigure.MybatisPlusPropertiesCustomizer;
import com.baomidou.mybatisplus.core.MybatisConfiguration;
import com.baomidou.mybatisplus.core.MybatisSqlSessionFactoryBuilder;
import com.baomidou.mybatisplus.core.incrementer.DefaultIdentifierGenerator;
import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import com.baomidou.mybatisplus.core.toolkit.GlobalConfigUtils;
import com.baomidou.mybatisplus.core.toolkit.IdWorker;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.PostgresDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.mybatis.spring.transaction.SpringManagedTransactionFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

@Tag("server")
class MybatisPlusTest {

    @RegisterExtension
    static final PostgresDatabase database =
            new PostgresDatabase("CREATE TABLE note (id BIGINT PRIMARY KEY, reference BIGINT)");

    @TempDir
    Path directory;

    @BeforeEach
    void empty() {
        database.sql().execute("DELETE FROM note");
    }

    @Test
    void assignedIdsComeFromOurGenerator() {
        runner().run(context -> assertThat(workerOf(insert(context))).isEqualTo(777));
    }

    @Test
    void theUsersOwnIdentifierGeneratorWins() {
        runner().withBean(IdentifierGenerator.class, () -> entity -> 5L)
                .run(context -> assertThat(insert(context)).isEqualTo(5));
    }

    @Test
    void aGeneratorFromAPropertiesCustomizerStays() {
        runner().withBean(
                        MybatisPlusPropertiesCustomizer.class,
                        () -> properties -> properties
                                .getGlobalConfig()
                                .setIdentifierGenerator(new DefaultIdentifierGenerator(9, 3)))
                .run(context -> assertThat(List.of(insert(context), IdWorker.getId()))
                        .allMatch(id -> workerOf(id) == 3 * 32 + 9));
    }

    @Test
    void aHandBuiltFactoryGetsOurGenerator() {
        handBuilt(configuration -> {})
                .run(context ->
                        assertThat(List.of(insert(context), IdWorker.getId())).allMatch(id -> workerOf(id) == 777));
    }

    @Test
    void aHandBuiltFactoryKeepsAGeneratorOfItsOwn() {
        handBuilt(configuration ->
                        GlobalConfigUtils.getGlobalConfig(configuration).setIdentifierGenerator(entity -> 5L))
                .run(context -> assertThat(insert(context)).isEqualTo(5));
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void anIntegerKeyIsReportedAtStartUpAndRefusedAtTheInsert(CapturedOutput output) {
        handBuilt(configuration -> configuration.addMapper(Narrows.class)).run(context -> {
            assertThat(output).contains("Inserts will be refused", "Narrow.id", "Integer", "Long");
            assertThatThrownBy(() -> mapper(context, Narrows.class).insert(new Narrow()))
                    .hasStackTraceContaining("Narrow.id has IdType.ASSIGN_ID");
        });
    }

    @Test
    void anIntegerKeyIsLeftToTheUsersOwnGenerator() {
        handBuilt(configuration -> configuration.addMapper(Narrows.class))
                .withBean(IdentifierGenerator.class, () -> entity -> 5)
                .run(context -> assertThat(insert(context)).isEqualTo(5));
    }

    @Test
    void autoWithTheAnnotationStopsStartUp() {
        handBuilt(configuration -> configuration.addMapper(Autos.class))
                .run(context -> Contexts.assertFailure(context).contains("Auto.id", "IdType.AUTO"));
    }

    @Test
    void misuseInALateMapperIsRefusedAtTheInsert() {
        runner().run(context -> {
            assertThatThrownBy(() -> mapper(context, Narrows.class).insert(new Narrow()))
                    .hasStackTraceContaining("Narrow.id has IdType.ASSIGN_ID");
            assertThatThrownBy(() -> mapper(context, Autos.class).insert(new Auto()))
                    .hasStackTraceContaining("Auto.id would be overwritten");
            assertThat(database.sql().queryForList("SELECT id FROM note")).isEmpty();
        });
    }

    @Test
    void theAnnotationFillsKeysAndColumnsFromTheGeneratorThatItNames() {
        runner().withBean("tickets", IdGenerator.class, () -> () -> 5L)
                .withBean("main", IdGenerator.class, () -> () -> 6L, bean -> bean.setPrimary(true))
                .run(context -> {
                    mapper(context, Tickets.class).insert(List.of(new Ticket()));
                    assertThat(database.sql().queryForMap("SELECT * FROM note"))
                            .containsEntry("id", 5L)
                            .containsEntry("reference", 6L);
                });
    }

    private ApplicationContextRunner runner() {
        return Contexts.runner(directory)
                .withPropertyValues("snowflake.worker-id=777")
                .withBean(DataSource.class, MybatisPlusTest::dataSource)
                .withConfiguration(Contexts.boots("MybatisPlusAutoConfiguration"));
    }

    private ApplicationContextRunner handBuilt(Consumer<MybatisConfiguration> setUp) {
        return runner().withBean(SqlSessionFactory.class, () -> {
            MybatisConfiguration configuration = new MybatisConfiguration(
                    new Environment("test", new SpringManagedTransactionFactory(), dataSource()));
            setUp.accept(configuration);
            return new MybatisSqlSessionFactoryBuilder().build(configuration);
        });
    }

    private static DataSource dataSource() {
        return new DriverManagerDataSource(database.url());
    }

    private static long workerOf(long id) {
        return IdLayout.TWITTER.decode(id).workerId();
    }

    private static <T> T mapper(BeanFactory context, Class<T> type) {
        SqlSession session = context.getBean(SqlSession.class);
        session.getConfiguration().addMapper(type);
        return session.getMapper(type);
    }

    private static long insert(BeanFactory context) {
        mapper(context, Notes.class).insert(new Note());
        return database.sql().queryForObject("SELECT id FROM note", Long.class);
    }

    static class Note {
        @TableId(type = IdType.ASSIGN_ID)
        Long id;
    }

    interface Notes extends BaseMapper<Note> {}

    @TableName("note")
    static class Narrow {
        @TableId(type = IdType.ASSIGN_ID)
        Integer id;
    }

    interface Narrows extends BaseMapper<Narrow> {}

    @TableName("note")
    static class Auto {
        @TableId(type = IdType.AUTO)
        @SnowflakeId
        Long id;
    }

    interface Autos extends BaseMapper<Auto> {}

    @TableName("note")
    static class Ticket {
        @TableId
        @SnowflakeId(generator = "tickets")
        Long id;

        @SnowflakeId
        Long reference;
    }

    public interface Tickets extends BaseMapper<Ticket> {}
}

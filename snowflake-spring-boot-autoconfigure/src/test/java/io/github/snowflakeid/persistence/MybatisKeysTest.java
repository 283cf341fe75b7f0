package io.github.snowflakeid.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.PostgresDatabase;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.SelectKey;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mybatis.spring.SqlSessionFactoryBean;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

@Tag("server")
class MybatisKeysTest {

    private static final String INSERT = "INSERT INTO note (id, reference) VALUES ";
    private static final String XML = """
            <!DOCTYPE mapper PUBLIC "-//mybatis.org//DTD Mapper 3.0//EN" "mybatis-3-mapper.dtd">
            <mapper namespace="xml">
              <insert id="selectingKey">
                <selectKey keyProperty="id" resultType="long" order="BEFORE">SELECT 1</selectKey>
                INSERT INTO note (id) VALUES (#{id})
              </insert>
            </mapper>
            """;

    @RegisterExtension
    static final PostgresDatabase database =
            new PostgresDatabase("CREATE TABLE note (id BIGINT PRIMARY KEY, reference TEXT, position BIGSERIAL)");

    @TempDir
    Path directory;

    @BeforeEach
    void empty() {
        database.sql().execute("DELETE FROM note");
    }

    @ParameterizedTest
    @EnumSource(ExecutorType.class)
    void everyShapeOfParameterIsFilled(ExecutorType executor) {
        List<Note> all = Stream.generate(Note::new).limit(8).toList();
        inSession(executor, session -> {
            Notes notes = session.getMapper(Notes.class);
            notes.insert(all.get(0));
            notes.insert(all.get(1));
            notes.insertTwo(all.get(2), all.get(3));
            notes.insertList(all.subList(4, 6));
            notes.insertArray(new Note[] {all.get(6), all.get(7)});
        });
        assertThat(stored("id"))
                .isEqualTo(all.stream().map(note -> note.id).toList())
                .allMatch(OurIds::isOurs);
        assertThat(stored("reference")).hasSize(8).doesNotHaveDuplicates().allMatch(OurIds::isOurs);
    }

    @Test
    void presetValuesAreKeptAndAnUpdateFillsNothing() {
        Note note = new Note();
        note.id = 1L;
        note.reference = "2";
        Note blank = new Note();
        withNotes(notes -> {
            notes.insert(note);
            assertThat(stored("reference")).containsExactly(2L);
            note.reference = null;
            notes.update(note);
            notes.update(blank);
        });
        assertThat(stored("id")).containsExactly(1L);
        assertThat(stored("reference")).containsOnlyNulls();
        assertThat(blank.id).isNull();
    }

    @Test
    void aRecordIsRefusedUnlessItHasItsKey() {
        withNotes(notes -> {
            assertThatThrownBy(() -> notes.insertRecord(new Fixed(null)))
                    .hasMessageContainingAll("Fixed", "insertRecord cannot return a copy");
            notes.insertRecord(new Fixed(1L));
        });
        assertThat(stored("id")).containsExactly(1L);
    }

    @Test
    void aKeyFromTheDatabaseMayNotOverwriteOurs() {
        inSession(ExecutorType.SIMPLE, session -> {
            Notes notes = session.getMapper(Notes.class);
            assertThat(List.<Consumer<Note>>of(
                            notes::generatingKey,
                            notes::generatingNamedKey,
                            notes::selectingKey,
                            note -> session.insert("xml.selectingKey", note)))
                    .allSatisfy(insert -> assertThatThrownBy(() -> insert.accept(new Note()))
                            .hasMessageContaining("Note.id would be overwritten"));
        });
        assertThat(stored("id")).isEmpty();
    }

    @Test
    void theDatabaseMayGenerateAnotherProperty() {
        Note note = new Note();
        withNotes(notes -> notes.generatingPosition(note));
        assertThat(stored("position")).containsExactly(note.position);
        assertThat(note.id).matches(OurIds::isOurs);
    }

    @Test
    void misuseInAMappersParameterStopsStartUp() {
        runner(Narrows.class)
                .withBean(Dao.class)
                .run(context -> Contexts.assertFailure(context).contains("Narrow.id", "Integer"));
        runner(Strays.class)
                .withBean(Dao.class)
                .run(context -> Contexts.assertFailure(context).contains("unknown generator", "nowhere"));
    }

    @Test
    void aFactoryThatAPostProcessorNeedsIsCoveredToo() {
        runner(Notes.class).withBean(NeedsFactory.class).run(context -> {
            try (SqlSession session =
                    context.getBean(NeedsFactory.class).factory().openSession()) {
                session.getMapper(Notes.class).insert(new Note());
            }
            assertThat(stored("id")).singleElement().matches(OurIds::isOurs);
        });
    }

    private void withNotes(Consumer<Notes> work) {
        inSession(ExecutorType.SIMPLE, session -> work.accept(session.getMapper(Notes.class)));
    }

    private void inSession(ExecutorType executor, Consumer<SqlSession> work) {
        runner(Notes.class).run(context -> {
            try (SqlSession session = context.getBean(SqlSessionFactory.class).openSession(executor)) {
                work.accept(session);
                session.commit();
            }
        });
    }

    private ApplicationContextRunner runner(Class<?> mapper) {
        return Contexts.runner(directory)
                .withClassLoader(new FilteredClassLoader("com.baomidou"))
                .withPropertyValues("snowflake.worker-id=7")
                .withBean(SqlSessionFactoryBean.class, () -> {
                    Configuration configuration = new Configuration();
                    configuration.addMapper(mapper);
                    SqlSessionFactoryBean factory = new SqlSessionFactoryBean();
                    factory.setConfiguration(configuration);
                    factory.setMapperLocations(new ByteArrayResource(XML.getBytes(StandardCharsets.UTF_8)));
                    factory.setDataSource(new DriverManagerDataSource(database.url()));
                    return factory;
                });
    }

    private static List<Long> stored(String column) {
        return database.sql()
                .queryForList("SELECT " + column + "::bigint FROM note ORDER BY note.position", Long.class);
    }

    record Dao(SqlSessionFactory factory) {}

    record NeedsFactory(SqlSessionFactory factory) implements BeanPostProcessor {}

    static class Note {
        @SnowflakeId
        Long id;

        @SnowflakeId
        String reference;

        Long position;
    }

    record Fixed(@SnowflakeId Long id) {}

    interface Notes {
        @Insert(INSERT + "(#{id}, #{reference})")
        void insert(Note note);

        @Insert(INSERT + "(#{a.id}, #{a.reference}), (#{b.id}, #{b.reference})")
        void insertTwo(@Param("a") Note a, @Param("b") Note b);

        @Insert("<script>" + INSERT
                + "<foreach collection='list' item='n' separator=','>(#{n.id}, #{n.reference})</foreach></script>")
        void insertList(List<Note> notes);

        @Insert("<script>" + INSERT
                + "<foreach collection='all' item='n' separator=','>(#{n.id}, #{n.reference})</foreach></script>")
        void insertArray(@Param("all") Note[] all);

        @Insert(INSERT + "(#{id}, NULL)")
        void insertRecord(Fixed fixed);

        @Update("UPDATE note SET reference = #{reference} WHERE id = #{id}")
        void update(Note note);

        @Insert(INSERT + "(#{id}, NULL)")
        @Options(useGeneratedKeys = true, keyProperty = "id", keyColumn = "position")
        void generatingKey(Note note);

        @Insert(INSERT + "(#{note.id}, NULL)")
        @Options(useGeneratedKeys = true, keyProperty = "note.id", keyColumn = "position")
        void generatingNamedKey(@Param("note") Note note);

        @Insert(INSERT + "(#{id}, NULL)")
        @SelectKey(statement = "SELECT 1", keyProperty = "id", before = true, resultType = long.class)
        void selectingKey(Note note);

        @Insert(INSERT + "(#{id}, NULL)")
        @Options(useGeneratedKeys = true, keyProperty = "position", keyColumn = "position")
        void generatingPosition(Note note);
    }

    static class Narrow {
        @SnowflakeId
        Integer id;
    }

    interface Narrows {
        @Insert(INSERT + "(#{list[0].id}, NULL)")
        void insert(List<Narrow> narrows);
    }

    static class Stray {
        @SnowflakeId(generator = "nowhere")
        Long id;
    }

    interface Strays {
        @Insert(INSERT + "(#{id}, NULL)")
        void insert(Stray stray);
    }
}

package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.DataJdbcApplication.Line;
import com.example.DataJdbcApplication.Note;
import com.example.DataJdbcApplication.Notes;
import com.example.DataJdbcApplication.Tag;
import com.example.DataJdbcApplication.Tags;
import io.github.snowflakeid.IdFormat;
import io.github.snowflakeid.IdLayout;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.data.jdbc.core.JdbcAggregateOperations;
import org.springframework.util.ClassUtils;

@Slice
class DataJdbcSliceTest {

    @Test
    void hibernateIsAbsent() {
        assertThat(ClassUtils.isPresent("org.hibernate.Session", null)).isFalse();
    }

    @Test
    void recordsAndTheirChildrenGetKeysOnceAndKeepThem(@Autowired Notes notes) {
        Note saved = notes.save(new Note(null, "first", List.of(new Line(null))));
        Note updated =
                notes.save(new Note(saved.id(), "second", List.of(saved.lines().get(0), new Line(null))));

        assertThat(IdLayout.TWITTER.decode(saved.id()).workerId()).isEqualTo(7);
        assertThat(updated.id()).isEqualTo(saved.id());
        assertThat(updated.lines())
                .startsWith(saved.lines().get(0))
                .allMatch(line -> IdFormat.BASE32.parse(line.id()) > saved.id());
        assertThat(notes.findAll()).containsExactly(updated);
    }

    @Test
    void mutableEntitiesGetKeysInBatchesAndAnInsertKeepsItsOwn(
            @Autowired Tags tags, @Autowired JdbcAggregateOperations template) {
        Tag imported = new Tag();
        imported.id = 1;

        assertThat(tags.saveAll(List.of(new Tag(), new Tag())))
                .allMatch(tag -> IdLayout.TWITTER.decode(tag.id).workerId() == 7);
        assertThat(template.insert(imported).id).isEqualTo(1);
        assertThat(tags.count()).isEqualTo(3);
    }
}

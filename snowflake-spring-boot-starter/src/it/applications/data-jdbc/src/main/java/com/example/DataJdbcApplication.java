package com.example;

import io.github.snowflakeid.IdFormat;
import io.github.snowflakeid.persistence.SnowflakeId;
import java.util.List;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.repository.config.EnableJdbcRepositories;
import org.springframework.data.repository.ListCrudRepository;

@SpringBootApplication
@EnableJdbcRepositories(considerNestedRepositories = true)
class DataJdbcApplication {

    record Note(@Id @SnowflakeId Long id, String text, List<Line> lines) {}

    record Line(@Id @SnowflakeId(format = IdFormat.BASE32) String id) {}

    static class Tag {
        @Id
        @SnowflakeId
        long id;

        String name = "new";
    }

    interface Notes extends ListCrudRepository<Note, Long> {}

    interface Tags extends ListCrudRepository<Tag, Long> {}
}

package io.github.snowflakeid.persistence;

import io.github.snowflakeid.testing.Contexts;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.core.mapping.JdbcMappingContext;

class DataJdbcMisuseTest {

    record UnknownGenerator(
            @Id @SnowflakeId(generator = "absent") Long id) {}

    record IntegerKey(@Id @SnowflakeId Integer id) {}

    record InAChild(@Id Long id, List<IntegerKey> children) {}

    @ParameterizedTest
    @ValueSource(classes = {UnknownGenerator.class, IntegerKey.class, InAChild.class})
    void misuseStopsStartUp(Class<?> entity, @TempDir Path directory) {
        JdbcMappingContext mapping = new JdbcMappingContext();
        mapping.setInitialEntitySet(Set.of(entity));

        Contexts.runner(directory)
                .withBean(JdbcMappingContext.class, () -> mapping)
                .run(context -> Contexts.assertFailure(context)
                        .contains("@SnowflakeId on " + getClass().getName()));
    }
}

package io.github.snowflakeid.persistence.internal.columns;

import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.persistence.internal.model.KeyType;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.springframework.data.relational.core.mapping.RelationalMappingContext;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.mapping.RelationalPersistentProperty;
import org.springframework.data.relational.core.sql.IdentifierProcessing;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcOperations;

/** The annotated columns of the entities that Spring Data JDBC knows. */
public record DataJdbcSchema(RelationalMappingContext mapping, IdentifierProcessing quoting, JdbcOperations jdbc)
        implements MappedSchema {

    @Override
    public Collection<IdColumn> columns() {
        List<IdColumn> found = new ArrayList<>();
        for (RelationalPersistentEntity<?> entity : mapping.getPersistentEntities()) {
            collect(entity, entity, "", found);
        }
        return found;
    }

    @Override
    public void withConnection(Consumer<Connection> work) {
        jdbc.execute((ConnectionCallback<Boolean>) connection -> {
            work.accept(connection);
            return true;
        });
    }

    private void collect(
            RelationalPersistentEntity<?> table,
            RelationalPersistentEntity<?> owner,
            String prefix,
            List<IdColumn> found) {
        for (RelationalPersistentProperty property : owner) {
            SnowflakeId annotation = property.findAnnotation(SnowflakeId.class);
            if (annotation != null) {
                found.add(new IdColumn(
                        table.getQualifiedTableName().toSql(quoting),
                        property.getColumnName().transform(prefix::concat).toSql(quoting),
                        KeyType.of(annotation, property.getType(), owner.getName() + "." + property.getName())));
            } else if (property.isEmbedded()) {
                collect(
                        table,
                        mapping.getRequiredPersistentEntity(property.getActualType()),
                        prefix + property.getEmbeddedPrefix(),
                        found);
            }
        }
    }
}

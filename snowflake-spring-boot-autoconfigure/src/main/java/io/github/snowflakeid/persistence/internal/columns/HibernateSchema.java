package io.github.snowflakeid.persistence.internal.columns;

import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.persistence.internal.model.KeyType;
import jakarta.persistence.EntityManagerFactory;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Member;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.hibernate.engine.jdbc.connections.spi.JdbcConnectionAccess;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.metamodel.mapping.ForeignKeyDescriptor;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.hibernate.metamodel.mapping.PropertyBasedMapping;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.jspecify.annotations.Nullable;

/** The annotated columns of one Hibernate factory, and the foreign keys that refer to them. */
public record HibernateSchema(EntityManagerFactory factory) implements MappedSchema {

    @Override
    public Collection<IdColumn> columns() {
        ColumnCollector collector = new ColumnCollector();
        hibernate().getMappingMetamodel().forEachEntityDescriptor(entity -> {
            collector.visit(entity.getIdentifierMapping());
            entity.forEachAttributeMapping(collector::visit);
        });
        collector.followForeignKeys();
        return collector.found.values();
    }

    @Override
    public void withConnection(Consumer<Connection> work) throws SQLException {
        JdbcConnectionAccess access = hibernate().getJdbcServices().getBootstrapJdbcConnectionAccess();
        Connection connection = access.obtainConnection();
        try {
            work.accept(connection);
        } finally {
            access.releaseConnection(connection);
        }
    }

    private SessionFactoryImplementor hibernate() {
        return factory.unwrap(SessionFactoryImplementor.class);
    }

    private static final class ColumnCollector {

        private final Map<List<String>, IdColumn> found = new LinkedHashMap<>();
        private final List<ForeignKeyDescriptor> foreignKeys = new ArrayList<>();

        void visit(ModelPart part) {
            if (part instanceof PluralAttributeMapping collection) {
                foreignKeys.add(collection.getKeyDescriptor());
                visit(collection.getElementDescriptor());
            } else if (part instanceof EntityAssociationMapping association) {
                foreignKeys.add(association.getForeignKeyDescriptor());
            } else if (part instanceof EmbeddableValuedModelPart embedded) {
                KeyType typedId = annotationOn(part);
                if (typedId != null) {
                    add(embedded.getEmbeddableTypeDescriptor().getSelectable(0), typedId);
                }
                embedded.getEmbeddableTypeDescriptor().forEachAttributeMapping(this::visit);
            } else if (part instanceof SelectableMapping column) {
                KeyType key = annotationOn(part);
                if (key != null) {
                    add(column, key);
                }
            }
        }

        private static @Nullable KeyType annotationOn(ModelPart part) {
            Member member = part instanceof PropertyBasedMapping property && property.getPropertyAccess() != null
                    ? property.getPropertyAccess().getGetter().getMember()
                    : null;
            return member instanceof AnnotatedElement element && element.isAnnotationPresent(SnowflakeId.class)
                    ? KeyType.of(
                            element.getAnnotation(SnowflakeId.class),
                            part.getJavaType().getJavaTypeClass(),
                            member.getDeclaringClass().getName() + "." + member.getName())
                    : null;
        }

        /** A foreign key may be its table's key, to which another refers, so this goes on while it finds more. */
        void followForeignKeys() {
            for (int known = 0; known < found.size(); ) {
                known = found.size();
                for (ForeignKeyDescriptor foreignKey : foreignKeys) {
                    foreignKey.getTargetPart().forEachSelectable((index, target) -> {
                        IdColumn referred = found.get(nameOf(target));
                        if (referred != null) {
                            add(foreignKey.getKeyPart().getSelectable(index), referred.key());
                        }
                    });
                }
            }
        }

        private void add(SelectableMapping column, KeyType key) {
            String table = column.getContainingTableExpression();
            if (!column.isFormula()) {
                found.putIfAbsent(nameOf(column), new IdColumn(table, column.getSelectionExpression(), key));
            }
        }

        private static List<String> nameOf(SelectableMapping column) {
            return List.of(column.getContainingTableExpression(), column.getSelectionExpression());
        }
    }
}

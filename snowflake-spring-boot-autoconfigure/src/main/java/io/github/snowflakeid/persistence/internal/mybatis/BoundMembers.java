package io.github.snowflakeid.persistence.internal.mybatis;

import io.github.snowflakeid.persistence.internal.model.SeriesMember;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.ParameterMapping;
import org.apache.ibatis.reflection.MetaObject;
import org.jspecify.annotations.Nullable;

/** What the placeholders of one statement read from its parameters. */
final class BoundMembers {

    private final IdentityHashMap<Object, Set<String>> names = new IdentityHashMap<>();
    private final Set<Object> objects = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<Object> numbers = new HashSet<>();
    private final BoundSql sql;
    private final MetaObject parameters;

    BoundMembers(MappedStatement statement, @Nullable Object parameter) {
        sql = statement.getBoundSql(parameter);
        parameters = statement.getConfiguration().newMetaObject(parameter);
        if (parameter != null
                && statement.getConfiguration().getTypeHandlerRegistry().hasTypeHandler(parameter.getClass())) {
            objects.add(parameter);
            return;
        }
        for (ParameterMapping mapping : sql.getParameterMappings()) {
            String path = mapping.getProperty();
            int dot = path.lastIndexOf('.');
            Object owner = dot < 0 ? parameter : valueOf(path.substring(0, dot));
            names.computeIfAbsent(owner, any -> new HashSet<>()).add(path.substring(dot + 1));
            Object value = valueOf(path);
            (value instanceof Long || value instanceof String ? numbers : objects).add(value);
        }
    }

    /** Whether a placeholder names the member. */
    boolean binds(SeriesMember member) {
        return names.getOrDefault(member.owner(), Set.of()).contains(member.name());
    }

    /** Whether the number can reach the row: by name, under another name, or with its owner through a type handler. */
    boolean mayWrite(SeriesMember member) {
        return binds(member) || numbers.contains(member.value()) || objects.contains(member.owner());
    }

    /** A driver that is given several statements at once counts only the rows of the first. */
    boolean isOneStatement() {
        return sql.getSql().split(";\\s*").length == 1;
    }

    private @Nullable Object valueOf(String path) {
        return sql.hasAdditionalParameter(path) ? sql.getAdditionalParameter(path) : parameters.getValue(path);
    }
}

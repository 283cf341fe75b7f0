package io.github.snowflakeid.persistence.internal.mybatis;

import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.persistence.internal.model.KeyFiller;
import io.github.snowflakeid.persistence.internal.model.KeySources;
import io.github.snowflakeid.persistence.internal.model.KeyType;
import io.github.snowflakeid.persistence.internal.model.SeriesMember;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.executor.keygen.NoKeyGenerator;
import org.apache.ibatis.executor.keygen.SelectKeyGenerator;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** MyBatis's side of {@link SnowflakeId}: fills the parameters of an insert before its SQL is built. */
@Intercepts(
        @Signature(
                type = Executor.class,
                method = "update",
                args = {MappedStatement.class, Object.class}))
public final class MybatisKeyInterceptor implements Interceptor {

    private final KeyFiller filler;

    public MybatisKeyInterceptor(KeySources sources) {
        this.filler = new KeyFiller(sources);
    }

    /** Finds misuse in the parameter types of every mapper that is known by now. */
    public void check(Configuration configuration) {
        Set<Class<?>> seen = new HashSet<>();
        for (Class<?> mapper : List.copyOf(configuration.getMapperRegistry().getMappers())) {
            for (Method method : mapper.getMethods()) {
                for (int i = 0; i < method.getParameterCount(); i++) {
                    check(ResolvableType.forMethodParameter(method, i, mapper), seen);
                }
            }
        }
    }

    private void check(ResolvableType type, Set<Class<?>> seen) {
        for (ResolvableType held : List.of(
                type,
                type.getComponentType(),
                type.asCollection().getGeneric(0),
                type.asMap().getGeneric(1))) {
            if (seen.add(held.toClass())) {
                filler.check(held.toClass());
            }
        }
    }

    @Override
    public @Nullable Object intercept(Invocation call) throws Throwable {
        MappedStatement statement = (MappedStatement) call.getArgs()[0];
        if (statement.getSqlCommandType() != SqlCommandType.INSERT) {
            return call.proceed();
        }
        Object parameter = call.getArgs()[1];
        generatedProperties(statement).forEach(path -> refuseOverwriting(statement, parameter, path));
        List<Object> entities = entitiesIn(parameter);
        for (Object entity : entities) {
            if (filler.fill(entity, true) != entity) {
                throw KeyType.misuse(
                        entity.getClass().getName(),
                        "cannot be filled in place, and " + statement.getId() + " cannot return a copy",
                        "Make the member writable, or set it from IdGenerator.nextId() before the insert.");
            }
        }
        List<SeriesMember> members = entities.stream()
                .flatMap(entity -> filler.seriesIn(entity).stream())
                .toList();
        if (members.isEmpty()) {
            return call.proceed();
        }
        BoundMembers bound = new BoundMembers(statement, parameter);
        refusePresets(statement, members, bound);
        Object rows = call.proceed();
        // An insert that ignores conflicts reports too few rows. A batch that is not yet sent reports a negative count.
        if (!(rows instanceof Integer count && count >= 0 && count < rowsNeeded(members, bound))) {
            members.stream()
                    .filter(bound::mayWrite)
                    .forEach(member -> filler.ledger().inserted(member.type(), member.value()));
        }
        return rows;
    }

    /** The fewest rows that the insert must report, since each new number of one member needs a row of its own. */
    private int rowsNeeded(List<SeriesMember> members, BoundMembers bound) {
        if (!bound.isOneStatement()) {
            return 1;
        }
        Map<KeyType, Set<Object>> newNumbers = new HashMap<>();
        for (SeriesMember member : members) {
            if (bound.binds(member) && filler.ledger().isPending(member.type(), member.value())) {
                newNumbers
                        .computeIfAbsent(member.type(), type -> new HashSet<>())
                        .add(member.value());
            }
        }
        return newNumbers.values().stream().mapToInt(Set::size).max().orElse(1);
    }

    /** A child that has a number may be a stored document that the new row refers to, so only a parameter is refused. */
    private void refusePresets(MappedStatement statement, List<SeriesMember> members, BoundMembers bound) {
        for (SeriesMember member : members) {
            if (member.isInRoot()
                    && bound.binds(member)
                    && !member.type().allowAssigned()
                    && !filler.ledger().wasDrawnFor(member.type(), member.value(), member.owner())) {
                throw member.type()
                        .preset(" If " + statement.getId()
                                + " only refers to a stored document, pass its number as a parameter of its own.");
            }
        }
    }

    /** The properties that {@code useGeneratedKeys} or a {@code selectKey} writes. */
    private static List<String> generatedProperties(MappedStatement statement) {
        if (statement.getKeyGenerator() instanceof NoKeyGenerator) {
            return List.of();
        }
        Configuration configuration = statement.getConfiguration();
        String selectKey = statement.getId() + SelectKeyGenerator.SELECT_KEY_SUFFIX;
        String[] paths = configuration.hasStatement(selectKey, false)
                ? configuration.getMappedStatement(selectKey, false).getKeyProperties()
                : statement.getKeyProperties();
        return paths == null ? List.of() : List.of(paths);
    }

    private void refuseOverwriting(MappedStatement statement, @Nullable Object parameter, String path) {
        String[] steps = path.split("\\.", 2);
        if (steps.length == 2 && parameter instanceof Map<?, ?> named && named.containsKey(steps[0])) {
            refuseOverwriting(statement, named.get(steps[0]), steps[1]);
            return;
        }
        for (Object entity : entitiesIn(parameter)) {
            if (isAnnotated(entity.getClass(), path)) {
                throw overwritten(entity.getClass(), path, statement);
            }
        }
    }

    private static SettingException overwritten(Class<?> type, String path, MappedStatement statement) {
        return KeyType.misuse(
                type.getName() + "." + path,
                "would be overwritten by the key that " + statement.getId() + " takes from the database",
                "Remove useGeneratedKeys or selectKey, and insert the column. With MyBatis-Plus, use IdType.INPUT and"
                        + " no @KeySequence.");
    }

    private List<Object> entitiesIn(@Nullable Object parameter) {
        List<Object> entities = new ArrayList<>();
        collect(parameter, entities, Collections.newSetFromMap(new IdentityHashMap<>()));
        return entities;
    }

    /** MyBatis lists one argument under several names. */
    private void collect(@Nullable Object value, List<Object> entities, Set<Object> seen) {
        if (value == null || !seen.add(value)) {
            return;
        }
        if (value instanceof Map<?, ?> map) {
            map.values().forEach(each -> collect(each, entities, seen));
        } else if (value instanceof Collection<?> collection) {
            collection.forEach(each -> collect(each, entities, seen));
        } else if (value instanceof Object[] array) {
            Arrays.stream(array).forEach(each -> collect(each, entities, seen));
        } else if (filler.hasMembers(value.getClass())) {
            entities.add(value);
        }
    }

    /** Whether a property path of MyBatis, such as {@code key.id}, leads to {@link SnowflakeId}. */
    static boolean isAnnotated(Class<?> type, String path) {
        String[] steps = path.split("\\.", 2);
        Field field = ReflectionUtils.findField(type, steps[0]);
        if (steps.length == 2) {
            return field != null && isAnnotated(field.getType(), steps[1]);
        }
        Method getter = ReflectionUtils.findMethod(type, "get" + StringUtils.capitalize(path));
        return (field != null && field.isAnnotationPresent(SnowflakeId.class))
                || (getter != null && getter.isAnnotationPresent(SnowflakeId.class));
    }
}

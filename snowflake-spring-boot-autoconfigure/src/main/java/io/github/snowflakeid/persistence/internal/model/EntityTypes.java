package io.github.snowflakeid.persistence.internal.model;

import java.util.Collection;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.core.ResolvableType;

/** Tells the classes that can be part of an entity from plain values and from the libraries' own machinery. */
final class EntityTypes {

    private static final int MAX_NESTING = 8;

    private EntityTypes() {}

    /** A lazy-loading proxy holds its library's objects, through which the whole application could be reached. */
    static boolean isOpaque(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null
                || loader.equals(ClassLoader.getPlatformClassLoader())
                || type.isHidden()
                || Enum.class.isAssignableFrom(type)
                || Stream.of(
                                "kotlin.",
                                "groovy.",
                                "org.codehaus.groovy.",
                                "org.springframework.aop.",
                                "org.springframework.data.",
                                "org.apache.ibatis.",
                                "com.baomidou.mybatisplus.",
                                "org.hibernate.",
                                "org.bson.",
                                "org.slf4j.",
                                "ch.qos.logback.",
                                "org.apache.logging.")
                        .anyMatch(type.getName()::startsWith);
    }

    /** Whether a value that is declared as this type may be one of the application's objects. */
    static boolean mayBeChild(Class<?> type) {
        return !isOpaque(type) || type.isInterface() || type == Object.class || type == Record.class;
    }

    /** What is inside any arrays, collections and maps. */
    static Class<?> elementOf(ResolvableType declared) {
        ResolvableType type = declared;
        for (int depth = 0; depth < MAX_NESTING; depth++) {
            if (type.isArray()) {
                type = type.getComponentType();
            } else if (Collection.class.isAssignableFrom(type.toClass())) {
                type = type.asCollection().getGeneric(0);
            } else if (Map.class.isAssignableFrom(type.toClass())) {
                type = type.asMap().getGeneric(1);
            } else {
                return type.toClass();
            }
        }
        return Object.class;
    }
}

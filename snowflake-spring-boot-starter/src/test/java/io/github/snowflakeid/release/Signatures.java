package io.github.snowflakeid.release;

import java.lang.annotation.Target;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collections;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.util.ReflectionUtils;

/** Lists the types that a manual names, the members that it names in them, and the types that those members use. */
record Signatures(Manual manual, Set<String> facts) {

    private static final String ROOT = "io.github.snowflakeid.";

    /** The manual tells users to implement these, so their programs break when one gains an abstract method. */
    private static final Set<String> IMPLEMENTED =
            Set.of("IdGenerator", "MarkStore", "SnowflakeGeneratorCustomizer", "EtcdConnectionDetails");

    /** The supertypes from the JDK on which programs rely. */
    private static final Set<Class<?>> USED = Set.of(AutoCloseable.class, RuntimeException.class);

    void addIfPublic(String name) {
        try {
            add(Class.forName(name, false, Signatures.class.getClassLoader()));
        } catch (ClassNotFoundException | NoClassDefFoundError needsAnAbsentLibrary) {
            // Today's library may have any such class. One that a manual names has to be listed.
            if (manual != Manual.EVERYTHING) {
                throw new IllegalStateException(
                        "Add what " + name + " needs to this module's test dependencies.", needsAnAbsentLibrary);
            }
        }
    }

    private void add(Class<?> type) {
        if (!type.getName().startsWith(ROOT) || !isApi(type) || !facts.add("type " + nameOf(type))) {
            return;
        }
        String subject = "type " + nameOf(type) + " ";
        supertypes(type)
                .filter(parent -> isApi(parent) && (!parent.getName().startsWith("java.") || USED.contains(parent)))
                .forEach(parent -> facts.add(subject + "is a " + nameOf(parent)));
        if (type.isAnnotationPresent(Target.class)) {
            Stream.of(type.getAnnotation(Target.class).value())
                    .forEach(target -> facts.add(subject + "annotates a " + target));
        }
        for (Constructor<?> constructor : type.getConstructors()) {
            String arguments = String.join(",", Collections.nCopies(constructor.getParameterCount(), "[^,()]+"));
            if (manual.matches("new " + type.getSimpleName() + "\\(" + arguments + "\\)")) {
                facts.add(subject + "has new" + parameters(constructor));
            }
        }
        for (Field field : type.getFields()) {
            // A preset or a reset is named as the value of a property.
            if (manual.names(field.getName()) || manual.names(field.getName().toLowerCase(Locale.ROOT))) {
                facts.add(subject + "has " + field.getName() + ": " + nameOf(field.getGenericType()));
            }
        }
        Stream.of(type.getMethods()).filter(method -> isShown(type, method)).forEach(method -> {
            facts.add(subject + (Modifier.isStatic(method.getModifiers()) ? "has static " : "has ") + method.getName()
                    + parameters(method) + ": " + nameOf(method.getGenericReturnType()));
            add(method.getReturnType());
            Stream.of(method.getParameterTypes()).forEach(this::add);
        });
        if (IMPLEMENTED.contains(type.getSimpleName())) {
            facts.add(subject + "is implemented with "
                    + Stream.of(type.getMethods())
                            .filter(method -> Modifier.isAbstract(method.getModifiers()))
                            .map(method -> method.getName() + parameters(method))
                            .sorted()
                            .collect(Collectors.joining(" and ")));
        }
    }

    /** The manual says that a builder mirrors the properties, and to close what can be closed. */
    private boolean isShown(Class<?> type, Method method) {
        String name = method.getName();
        return !method.isBridge()
                && !ReflectionUtils.isObjectMethod(method)
                && method.getDeclaringClass().getName().startsWith(ROOT)
                && (manual.names(name)
                        || name.equals("close")
                        || (type.isAnnotation() && name.equals("value"))
                        || (type.getSimpleName().endsWith("Builder")
                                && manual.matches("[`.]"
                                        + DataObjectPropertyName.toDashedForm(name)
                                                .replace("-", "[-.]") + "\\b")));
    }

    private static boolean isApi(Class<?> type) {
        return Modifier.isPublic(type.getModifiers()) && !type.getName().contains(".internal.");
    }

    private static Stream<Class<?>> supertypes(Class<?> type) {
        return Stream.concat(Stream.ofNullable(type.getSuperclass()), Arrays.stream(type.getInterfaces()))
                .flatMap(parent -> Stream.concat(Stream.of(parent), supertypes(parent)));
    }

    private static String parameters(Executable member) {
        return Stream.of(member.getGenericParameterTypes())
                .map(Signatures::nameOf)
                .collect(Collectors.joining(", ", "(", ")"));
    }

    private static String nameOf(Type type) {
        return type.getTypeName().replace(ROOT, "").replace("java.lang.", "");
    }
}

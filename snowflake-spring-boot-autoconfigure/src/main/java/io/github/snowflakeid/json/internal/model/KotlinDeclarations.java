package io.github.snowflakeid.json.internal.model;

import io.github.snowflakeid.json.JsonStringId;
import io.github.snowflakeid.json.PublicId;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Parameter;
import java.util.List;
import kotlin.jvm.JvmClassMappingKt;
import kotlin.reflect.KClass;
import kotlin.reflect.KFunction;
import kotlin.reflect.KParameter;
import kotlin.reflect.KProperty;
import kotlin.reflect.KType;
import kotlin.reflect.full.KCallables;
import kotlin.reflect.full.KClasses;
import kotlin.reflect.jvm.ReflectJvmMapping;
import org.springframework.core.MethodParameter;
import org.springframework.util.MultiValueMap;

/** What only Kotlin's reflection shows: the JVM sees a value class as the {@code long} inside it. */
final class KotlinDeclarations {
    private KotlinDeclarations() {}

    static void addTo(MultiValueMap<String, Annotation> all, Class<?> owner) {
        for (KFunction<?> constructor : JvmClassMappingKt.getKotlinClass(owner).getConstructors()) {
            for (KParameter parameter : constructor.getParameters()) {
                all.addAll(String.valueOf(parameter.getName()), parameter.getAnnotations());
            }
        }
        for (KProperty<?> property : KClasses.getDeclaredMemberProperties(JvmClassMappingKt.getKotlinClass(owner))) {
            for (Class<? extends Annotation> type : List.of(PublicId.class, JsonStringId.class)) {
                Annotation inside = Declarations.inside(classOf(property.getReturnType()), type);
                if (inside != null) {
                    all.add(property.getName(), inside);
                }
            }
        }
    }

    /** A constructor that takes a value class has a private twin, which reflection does not map to it. */
    static String nameOf(Executable creator, int index) {
        KFunction<?> primary =
                KClasses.getPrimaryConstructor(JvmClassMappingKt.getKotlinClass(creator.getDeclaringClass()));
        Parameter parameter = creator.getParameters()[index];
        return !parameter.isNamePresent()
                        && creator instanceof Constructor<?>
                        && primary != null
                        && primary.getParameters().size() == creator.getParameterCount()
                ? String.valueOf(primary.getParameters().get(index).getName())
                : parameter.getName();
    }

    static Class<?> classOf(MethodParameter parameter) {
        KFunction<?> function =
                parameter.getMethod() == null ? null : ReflectJvmMapping.getKotlinFunction(parameter.getMethod());
        if (function == null) {
            return Object.class;
        }
        List<KParameter> values = KCallables.getValueParameters(function);
        int index = parameter.getParameterIndex();
        return index < 0
                ? classOf(function.getReturnType())
                : index < values.size() ? classOf(values.get(index).getType()) : Object.class;
    }

    private static Class<?> classOf(KType type) {
        return type.getClassifier() instanceof KClass<?> named ? JvmClassMappingKt.getJavaClass(named) : Object.class;
    }
}

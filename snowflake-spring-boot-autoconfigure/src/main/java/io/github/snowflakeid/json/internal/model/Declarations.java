package io.github.snowflakeid.json.internal.model;

import io.github.snowflakeid.json.PublicId;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.util.ConcurrentReferenceHashMap;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;
import org.springframework.util.StringUtils;

/**
 * The one place that says what was declared for a property. An annotation counts wherever a user may have put it: on the
 * field, an accessor or a constructor's parameter, in a supertype, inside an annotation of their own, a typed ID or a
 * Kotlin value class, or on the class that a builder builds.
 */
public final class Declarations {
    private static final Pattern ACCESSOR = Pattern.compile("(?:get|set|with)(\\P{Ll}.*)");
    /** Spring's packages are named one by one, because an application may live under org.springframework too. */
    private static final Pattern LIBRARY = Pattern.compile(
            "(java|javax|jakarta|kotlin|reactor|graphql|com\\.fasterxml|tools\\.jackson|org\\.springframework\\."
                    + "(aop|beans|boot|context|core|data|graphql|hateoas|http|security|ui|util|validation|web))\\..*");

    private static final Map<Class<?>, MultiValueMap<String, Annotation>> KNOWN = new ConcurrentReferenceHashMap<>();

    private Declarations() {}

    public static <A extends Annotation> @Nullable A find(Class<?> owner, String property, Class<A> type) {
        return among(of(owner).getOrDefault(property, List.of()), type);
    }

    /** The annotation on any property of the class. */
    public static <A extends Annotation> @Nullable A findAny(Class<?> owner, Class<A> type) {
        return among(of(owner).values().stream().flatMap(List::stream).toList(), type);
    }

    /** The annotation of a typed ID or a Kotlin value class, which applies wherever that class is used. */
    public static <A extends Annotation> @Nullable A inside(Class<?> valueClass, Class<A> type) {
        return ValueClasses.wrapsLong(valueClass) ? findAny(valueClass, type) : null;
    }

    private static <A extends Annotation> @Nullable A among(List<Annotation> annotations, Class<A> type) {
        return annotations.isEmpty()
                ? null
                : MergedAnnotations.from(annotations.toArray(Annotation[]::new))
                        .get(type)
                        .synthesize(MergedAnnotation::isPresent)
                        .orElse(null);
    }

    /** What applies to the source or the target of a conversion. */
    public static @Nullable PublicId publicId(TypeDescriptor place) {
        PublicId own = place.getAnnotation(PublicId.class);
        if (own != null || LongTypes.depthOf(place.getResolvableType()) == LongTypes.NOT_LONGS) {
            return own;
        }
        PublicId inside = inside(LongTypes.leafOf(place.getResolvableType()), PublicId.class);
        if (inside != null || !(place.getSource() instanceof MethodParameter parameter)) {
            return inside;
        }
        if (parameter.getExecutable() instanceof Constructor<?>
                || parameter.getParameterIndex() < 0
                || parameter.getExecutable().getName().matches("set\\P{Ll}.*")) {
            PublicId ofProperty = find(
                    parameter.getContainingClass(),
                    propertyOf(parameter.getExecutable(), parameter.getParameterIndex()),
                    PublicId.class);
            if (ofProperty != null) {
                return ofProperty;
            }
        }
        return isKotlin(parameter.getDeclaringClass())
                ? inside(KotlinDeclarations.classOf(parameter), PublicId.class)
                : null;
    }

    /** The Java name of a member's property. The index chooses the parameter of a constructor or a factory method. */
    public static String propertyOf(Member member, int index) {
        if (member instanceof Executable creator
                && index >= 0
                && (member instanceof Constructor<?> || Modifier.isStatic(member.getModifiers()))) {
            return isKotlin(member.getDeclaringClass())
                    ? KotlinDeclarations.nameOf(creator, index)
                    : creator.getParameters()[index].getName();
        }
        // Kotlin names the getter of a value class like getId-a1b2c3.
        String name = member.getName().replaceFirst("-.*", "");
        Matcher accessor = ACCESSOR.matcher(name);
        return member instanceof Method && accessor.matches()
                ? StringUtils.uncapitalizeAsProperty(accessor.group(1))
                : name;
    }

    /** The application's classes that a value of these types can hold. */
    public static Set<Class<?>> reachableFrom(Collection<ResolvableType> types) {
        Set<Class<?>> found = new LinkedHashSet<>();
        Set<Type> seen = new HashSet<>();
        for (Deque<ResolvableType> open = new ArrayDeque<>(types); !open.isEmpty(); ) {
            ResolvableType type = open.remove();
            Class<?> raw = type.toClass();
            if (!seen.add(type.getType()) && (found.contains(raw) || isLibrary(raw))) {
                continue;
            }
            open.addAll(present(() -> type.isArray() ? List.of(type.getComponentType()) : List.of(type.getGenerics())));
            if (!isLibrary(raw) && found.add(raw)) {
                open.addAll(propertiesOf(raw).values());
                open.addAll(present(() -> List.of(type.getInterfaces())));
                open.addAll(present(() -> List.of(type.getSuperType())));
                open.addAll(present(
                        () -> subtypesOf(raw).map(ResolvableType::forClass).toList()));
            }
        }
        return found;
    }

    /** The first class that a value of this type can hold, and that has one of these annotations on a property. */
    public static Optional<Class<?>> reached(ResolvableType type, List<Class<? extends Annotation>> annotations) {
        return reachableFrom(List.of(type)).stream()
                .filter(each -> annotations.stream().anyMatch(annotation -> findAny(each, annotation) != null))
                .findFirst();
    }

    /** The types of a class's fields and getters, by name. */
    public static Map<String, ResolvableType> propertiesOf(Class<?> owner) {
        Map<String, ResolvableType> types = new HashMap<>();
        for (Member member : membersOf(owner)) {
            if (member instanceof Field field) {
                present(() -> List.of(ResolvableType.forField(field, owner)))
                        .forEach(type -> types.put(field.getName(), type));
            } else if (member instanceof Method getter
                    && getter.getParameterCount() == 0
                    && getter.getName().startsWith("get")) {
                present(() -> List.of(ResolvableType.forMethodReturnType(getter, owner)))
                        .forEach(type -> types.putIfAbsent(propertyOf(getter, -1), type));
            }
        }
        return types;
    }

    private static Stream<Class<?>> subtypesOf(Class<?> type) {
        Stream<Class<?>> listed = Arrays.stream(type.getDeclaredAnnotations())
                .filter(each -> each.annotationType().getSimpleName().equals("JsonSubTypes"))
                .flatMap(each ->
                        Arrays.stream(MergedAnnotation.from(each).getAnnotationArray("value", Annotation.class)))
                .map(each -> each.getClass("value"));
        return type.isSealed() ? Stream.concat(listed, Arrays.stream(type.getPermittedSubclasses())) : listed;
    }

    private static MultiValueMap<String, Annotation> of(Class<?> owner) {
        MultiValueMap<String, Annotation> known = KNOWN.get(owner);
        if (known == null) {
            MultiValueMap<String, Annotation> all = own(owner);
            for (Member member : membersOf(owner)) {
                if (member instanceof Method build
                        && build.getName().equals("build")
                        && build.getParameterCount() == 0) {
                    all.addAll(own(build.getReturnType()));
                }
            }
            KNOWN.put(owner, all);
            return all;
        }
        return known;
    }

    private static MultiValueMap<String, Annotation> own(Class<?> owner) {
        MultiValueMap<String, Annotation> all = new LinkedMultiValueMap<>();
        List<Member> members = membersOf(owner);
        members.stream()
                .map(Member::getDeclaringClass)
                .distinct()
                .filter(Declarations::isKotlin)
                .forEach(type -> KotlinDeclarations.addTo(all, type));
        for (Member member : members) {
            if (member instanceof Constructor<?> constructor) {
                for (Parameter parameter : constructor.getParameters()) {
                    if (parameter.isNamePresent()) {
                        all.addAll(parameter.getName(), List.of(parameter.getAnnotations()));
                    }
                }
            } else if (!(member instanceof Method method) || method.getParameterCount() <= 1) {
                all.addAll(propertyOf(member, -1), List.of(((AnnotatedElement) member).getAnnotations()));
            }
        }
        if (ValueClasses.isTypedId(owner)) {
            all.addAll(owner.getRecordComponents()[0].getName(), declaredOn(owner));
        }
        propertiesOf(owner)
                .forEach((name, type) -> all.addAll(name, present(() -> declaredOn(LongTypes.leafOf(type)))));
        return all;
    }

    private static List<Annotation> declaredOn(Class<?> type) {
        return !ValueClasses.isTypedId(type) ? List.of() : List.of(type.getAnnotations());
    }

    /** Gives nothing if the answer names a class that is absent, since no mapper or binder can use that either. */
    private static <T> List<T> present(Supplier<List<T>> reflection) {
        try {
            return reflection.get();
        } catch (NoClassDefFoundError | TypeNotPresentException optionalDependency) {
            return List.of();
        }
    }

    static List<Member> membersOf(@Nullable Class<?> type) {
        List<Member> members = new ArrayList<>();
        if (type != null && !isLibrary(type)) {
            members.addAll(present(() -> List.of(type.getDeclaredFields())));
            members.addAll(present(() -> List.of(type.getDeclaredMethods())));
            members.addAll(present(() -> List.of(type.getDeclaredConstructors())));
            members.removeIf(member -> Modifier.isStatic(member.getModifiers()) || member.isSynthetic());
            members.addAll(membersOf(type.getSuperclass()));
            Arrays.stream(type.getInterfaces()).forEach(each -> members.addAll(membersOf(each)));
        }
        return members;
    }

    private static boolean isLibrary(Class<?> type) {
        return type.isPrimitive()
                || type.isArray()
                || type.isEnum()
                || LIBRARY.matcher(type.getName()).matches();
    }

    private static boolean isKotlin(Class<?> type) {
        return KotlinDetector.isKotlinReflectPresent() && KotlinDetector.isKotlinType(type);
    }
}

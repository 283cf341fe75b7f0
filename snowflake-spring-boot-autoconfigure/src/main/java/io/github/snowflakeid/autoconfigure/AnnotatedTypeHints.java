package io.github.snowflakeid.autoconfigure;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.asm.ClassReader;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotContribution;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.util.ClassUtils;

/**
 * Registers the application's classes that use our annotations, and the records in their fields, which may be typed IDs.
 * Spring has no hint for some of them, such as a path variable's type or a parameter of MyBatis.
 */
final class AnnotatedTypeHints implements BeanFactoryInitializationAotProcessor {

    @Override
    public @Nullable BeanFactoryInitializationAotContribution processAheadOfTime(
            ConfigurableListableBeanFactory beans) {
        if (!AutoConfigurationPackages.has(beans)) {
            return null;
        }
        List<String> packages = AutoConfigurationPackages.get(beans);
        ClassLoader loader = beans.getBeanClassLoader();
        return (generation, code) -> packages.stream()
                .flatMap(name -> annotatedIn(name, loader).stream())
                .filter(name -> ClassUtils.isPresent(name, loader))
                .forEach(name ->
                        register(generation.getRuntimeHints().reflection(), ClassUtils.resolveClassName(name, loader)));
    }

    /** It reads the files, so that it loads no class that has nothing to do with us. */
    private static List<String> annotatedIn(String packageName, @Nullable ClassLoader loader) {
        List<String> names = new ArrayList<>();
        try {
            for (Resource file : new PathMatchingResourcePatternResolver(loader)
                    .getResources("classpath*:" + packageName.replace('.', '/') + "/**/*.class")) {
                byte[] bytes = file.getContentAsByteArray();
                String text = new String(bytes, StandardCharsets.ISO_8859_1);
                if (Stream.of("/json/PublicId;", "/json/JsonStringId;", "/persistence/SnowflakeId;")
                        .anyMatch(text::contains)) {
                    names.add(new ClassReader(bytes).getClassName().replace('/', '.'));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("The classes of " + packageName + " cannot be read.", e);
        }
        return names;
    }

    private static void register(ReflectionHints hints, Class<?> annotated) {
        Stream<Class<?>> records = Stream.of(annotated.getDeclaredFields())
                .<Class<?>>map(field -> field.getType())
                .filter(Class::isRecord);
        Stream.concat(Stream.of(annotated), records)
                .forEach(type -> hints.registerType(
                        type,
                        MemberCategory.DECLARED_FIELDS,
                        MemberCategory.INVOKE_DECLARED_CONSTRUCTORS,
                        MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS,
                        MemberCategory.INVOKE_PUBLIC_METHODS,
                        MemberCategory.INVOKE_DECLARED_METHODS));
    }
}

package io.github.snowflakeid.autoconfigure.internal.beans;

import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Finds the beans of optional libraries, and creates none of them. */
public final class BeanNames {

    private BeanNames() {}

    /** The names of the beans of these types, here or in a parent context. A type may be absent. */
    public static List<String> of(ConfigurableListableBeanFactory beans, String... types) {
        ClassLoader loader = beans.getBeanClassLoader();
        return Stream.of(types)
                .filter(type -> ClassUtils.isPresent(type, loader))
                .flatMap(type -> Stream.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(
                        beans, ClassUtils.resolveClassName(type, loader), true, false)))
                .toList();
    }
}

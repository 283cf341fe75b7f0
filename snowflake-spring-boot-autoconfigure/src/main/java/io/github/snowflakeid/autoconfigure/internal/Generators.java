package io.github.snowflakeid.autoconfigure.internal;

import io.github.snowflakeid.IdGenerator;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;

/** The application's generators, by the names that annotations, meters and endpoints use. */
public final class Generators {

    /** The name of the generator that an injection with no qualifier gets. */
    public static final String DEFAULT = "default";

    public static final NamedBeans NAMED = new NamedBeans("generators");

    private Generators() {}

    /** The generator that an injection with no qualifier gets, or null if several compete. */
    public static @Nullable IdGenerator unnamed(ListableBeanFactory beans) {
        return beans.getBeanProvider(IdGenerator.class).getIfUnique();
    }

    /** The bean name of each generator. One of {@code snowflake.generators} goes by its key, any other by its bean name. */
    public static Map<String, String> beanNames(ListableBeanFactory beans) {
        String prefix = NAMED.beanName("");
        Map<String, String> names = new TreeMap<>();
        for (String bean : BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, IdGenerator.class)) {
            boolean named = bean.startsWith(prefix);
            String name = named ? bean.substring(prefix.length()) : bean;
            if (named || !names.containsKey(name)) {
                names.put(name, bean);
            }
        }
        return names;
    }
}

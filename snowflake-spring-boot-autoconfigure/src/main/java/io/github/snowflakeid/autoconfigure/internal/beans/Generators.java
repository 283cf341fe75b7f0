package io.github.snowflakeid.autoconfigure.internal.beans;

import io.github.snowflakeid.IdGenerator;
import java.util.Map;
import org.jspecify.annotations.Nullable;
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

    /** The bean name of each generator. */
    public static Map<String, String> beanNames(ListableBeanFactory beans) {
        return NAMED.beanNames(beans, IdGenerator.class);
    }
}

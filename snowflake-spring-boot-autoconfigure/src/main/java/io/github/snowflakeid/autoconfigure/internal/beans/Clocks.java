package io.github.snowflakeid.autoconfigure.internal.beans;

import java.time.InstantSource;
import org.springframework.beans.factory.BeanFactory;

/** The one clock of generators, counters and series. */
public final class Clocks {
    private static final String BEAN_NAME = "snowflakeClock";

    private Clocks() {}

    /** Only a bean of this name counts, because a clock that the application has for its own ends may stand still. */
    public static InstantSource of(BeanFactory beans) {
        return beans.containsBean(BEAN_NAME) ? beans.getBean(BEAN_NAME, InstantSource.class) : InstantSource.system();
    }
}

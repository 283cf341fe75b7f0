package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.autoconfigure.internal.beans.Generators;
import java.util.Optional;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.beans.factory.BeanCurrentlyInCreationException;
import org.springframework.beans.factory.ListableBeanFactory;

/** Keeps the {@link IdLayout} bean true to the generator that is injected beside it. */
final class LayoutBean {

    private LayoutBean() {}

    /** The layout of the application's own generator, unless that is itself built from the layout bean. */
    static Optional<IdLayout> ofOwnGenerator(ListableBeanFactory beans) {
        try {
            return Generators.unnamed(beans) instanceof SnowflakeGenerator own
                    ? Optional.of(own.layout())
                    : Optional.empty();
        } catch (BeanCreationException e) {
            if (e.contains(BeanCurrentlyInCreationException.class)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    static void warnIfUntrue(ListableBeanFactory beans) {
        IdLayout layout = beans.getBeanProvider(IdLayout.class).getIfUnique();
        if (layout != null
                && Generators.unnamed(beans) instanceof SnowflakeGenerator generator
                && !layout.equals(generator.layout())) {
            LogFactory.getLog(SnowflakeAutoConfiguration.class)
                    .warn(
                            "A customizer, a datacenter ID or the application's own bean gave the generator another layout,"
                                    + " so the IdLayout bean misreads its IDs. Define an IdLayout bean with this layout: "
                                    + generator.layout());
        }
    }
}

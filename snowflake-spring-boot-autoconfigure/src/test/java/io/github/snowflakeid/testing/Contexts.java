package io.github.snowflakeid.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.IdParts;
import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractStringAssert;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/** Application contexts with the starter in them. */
public final class Contexts {

    private Contexts() {}

    public static ApplicationContextRunner runner(Path stateDirectory) {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(SnowflakeAutoConfiguration.class))
                .withPropertyValues("snowflake.state-directory=" + stateDirectory);
    }

    /** The same application as if it ran from a jar: its class loader shows no folder. */
    public static ApplicationContextRunner deployed(ApplicationContextRunner runner) {
        return runner.withClassLoader(new ClassLoader(Contexts.class.getClassLoader()) {
            @Override
            public Enumeration<URL> getResources(String name) throws IOException {
                return name.isEmpty() ? Collections.emptyEnumeration() : super.getResources(name);
            }
        });
    }

    /** Boot's auto-configurations with these simple names. List a class under its names in both Boot 3 and Boot 4. */
    public static AutoConfigurations boots(String... simpleNames) {
        Class<?>[] found = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> List.of(simpleNames).contains(ClassUtils.getShortName(name)))
                .map(name -> ClassUtils.resolveClassName(name, null))
                .toArray(Class<?>[]::new);
        assertThat(found)
                .as("auto-configurations named %s", List.of(simpleNames))
                .isNotEmpty();
        return AutoConfigurations.of(found);
    }

    /** The messages of the start-up failure and all its causes. */
    public static AbstractStringAssert<?> assertFailure(AssertableApplicationContext context) {
        assertThat(context).hasFailed();
        return assertThat(Stream.iterate(context.getStartupFailure(), Objects::nonNull, Throwable::getCause)
                .map(Throwable::getMessage)
                .collect(Collectors.joining("\n")));
    }

    public static IdParts nextParts(ConfigurableApplicationContext context) {
        return context.getBean(IdLayout.class)
                .decode(context.getBean(IdGenerator.class).nextId());
    }
}

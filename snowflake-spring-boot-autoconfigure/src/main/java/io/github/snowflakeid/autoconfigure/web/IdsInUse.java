package io.github.snowflakeid.autoconfigure.web;

import io.github.snowflakeid.PublicIds;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.function.BooleanSupplier;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.ApplicationContext;
import org.springframework.core.NativeDetector;
import org.springframework.core.io.Resource;

/**
 * Whether the application may declare an ID. No signature shows what a functional endpoint binds or what a GraphQL field
 * reads, so the answer is no only if there is no key and no class in the application's packages names an annotation.
 */
record IdsInUse(ApplicationContext context, PublicIds publicIds) implements BooleanSupplier {

    boolean hasKeys() {
        return !(publicIds instanceof ApiConfiguration.NoKey);
    }

    @Override
    public boolean getAsBoolean() {
        return hasKeys()
                || NativeDetector.inNativeImage()
                || !AutoConfigurationPackages.has(context)
                || AutoConfigurationPackages.get(context).stream().anyMatch(this::namesAnAnnotation);
    }

    private boolean namesAnAnnotation(String packageName) {
        try {
            for (Resource file : context.getResources("classpath*:" + packageName.replace('.', '/') + "/**/*.class")) {
                String bytes = file.getContentAsString(StandardCharsets.ISO_8859_1);
                if (bytes.contains("/json/PublicId;") || bytes.contains("/json/JsonStringId;")) {
                    return true;
                }
            }
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException("The classes of " + packageName + " cannot be read.", e);
        }
    }
}

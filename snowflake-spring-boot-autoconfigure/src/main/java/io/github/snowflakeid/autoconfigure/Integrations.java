package io.github.snowflakeid.autoconfigure;

import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.annotation.ImportSelector;
import org.springframework.core.type.AnnotationMetadata;

/**
 * Imports the integrations, which the {@code META-INF/spring} file of this class's name lists. They
 * are not auto-configurations of their own, so that every test slice that has the generator has them too.
 */
final class Integrations implements ImportSelector {

    @Override
    public String[] selectImports(AnnotationMetadata importer) {
        return ImportCandidates.load(Integrations.class, Integrations.class.getClassLoader())
                .getCandidates()
                .toArray(String[]::new);
    }
}

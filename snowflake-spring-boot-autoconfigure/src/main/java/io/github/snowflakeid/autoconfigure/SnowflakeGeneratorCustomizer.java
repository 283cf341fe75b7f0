package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.SnowflakeGenerator;

/**
 * A bean that adjusts the generator's builder after the {@code snowflake.*} properties were applied. To change the
 * layout, define an {@code IdLayout} bean instead, so that the application decodes with the same one.
 */
@FunctionalInterface
public interface SnowflakeGeneratorCustomizer {

    /**
     * Adjusts the builder.
     *
     * @param builder the builder of the application's generator
     */
    void customize(SnowflakeGenerator.Builder builder);
}

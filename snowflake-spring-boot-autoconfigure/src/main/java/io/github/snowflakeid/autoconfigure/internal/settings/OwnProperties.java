package io.github.snowflakeid.autoconfigure.internal.settings;

/**
 * Marks a {@code @ConfigurationProperties} record as the starter's own. {@link TypedValues} then applies to it, and its
 * components become {@link KnownKey}s. Use wrapper types for the components, so that each can be unset. List the
 * record in the {@code META-INF/spring} file of this interface's name.
 */
public interface OwnProperties {}

package io.github.snowflakeid.persistence.internal;

/**
 * A column that holds IDs. Its names are SQL, qualified and quoted as the persistence library writes them itself.
 *
 * @param key the annotated member that fills it, or that it refers to
 */
public record IdColumn(String table, String name, KeyType key) {}

package io.github.snowflakeid.persistence.internal.columns;

import io.github.snowflakeid.persistence.internal.model.KeyType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** The columns that one persistence library maps to IDs, and the way to their database. */
public interface MappedSchema {

    Collection<IdColumn> columns();

    void withConnection(Consumer<Connection> work) throws SQLException;

    /**
     * A column that holds IDs. Its names are SQL, qualified and quoted as the persistence library writes them itself.
     *
     * @param key the annotated member that fills it, or that it refers to
     */
    record IdColumn(String table, String name, KeyType key) {}

    /** A bean that finds one library's schemas once start-up has ended. */
    interface Finder {
        List<? extends MappedSchema> find();
    }
}

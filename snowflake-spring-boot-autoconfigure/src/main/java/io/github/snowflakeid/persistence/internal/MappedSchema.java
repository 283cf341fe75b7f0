package io.github.snowflakeid.persistence.internal;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;

/** The columns that one persistence library maps to IDs, and the way to their database. */
public interface MappedSchema {

    Collection<IdColumn> columns();

    void withConnection(Work work) throws SQLException;

    /** What is done with a borrowed connection. */
    interface Work {
        void run(Connection connection) throws SQLException;
    }

    /** A bean that finds one library's schemas once start-up has ended. */
    interface Finder {
        List<? extends MappedSchema> find();
    }
}

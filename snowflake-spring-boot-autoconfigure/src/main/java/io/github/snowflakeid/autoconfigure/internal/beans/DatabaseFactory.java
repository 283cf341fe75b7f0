package io.github.snowflakeid.autoconfigure.internal.beans;

import io.github.snowflakeid.MarkStore;

/** A kind of store that is also a database for the application's own data, and so can be chosen with no setting. */
public interface DatabaseFactory extends StoreFactory {

    /** How messages name such a database, as in "a DataSource". */
    String title();

    /** Whether the application has a bean of this kind. No bean is created to find out. */
    boolean isPresent();

    /** Whether the application has named a bean of this kind for the store. */
    default boolean isNamed() {
        return false;
    }

    /** Opens the store for an application that did not ask for it, and refuses a database that would be a guess. */
    MarkStore openUnasked(Launch launch);

    /** Opens the store only to read it. No migration runs, and no table is created. */
    default MarkStore openToRead() {
        return open();
    }
}

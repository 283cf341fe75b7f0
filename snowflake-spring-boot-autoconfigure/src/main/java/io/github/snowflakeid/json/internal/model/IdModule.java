package io.github.snowflakeid.json.internal.model;

/** Our module for one line of Jackson. */
public interface IdModule {
    /** Returns a mapper that has this module, if the object is a mapper of this line, and otherwise the object. */
    Object addTo(Object mapper);
}

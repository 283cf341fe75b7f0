/** Finds and fills the annotated members of an entity, for every persistence framework. Not API. */
@NullMarked
package io.github.snowflakeid.persistence.internal.model;

import org.jspecify.annotations.NullMarked;

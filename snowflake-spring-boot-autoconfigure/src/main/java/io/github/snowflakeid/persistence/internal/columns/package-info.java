/** Finds the columns that hold IDs, and tells whether they are wide enough. Not API. */
@NullMarked
package io.github.snowflakeid.persistence.internal.columns;

import org.jspecify.annotations.NullMarked;

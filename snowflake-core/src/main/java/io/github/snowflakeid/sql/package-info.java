/** IDs that the database makes. */
@NullMarked
package io.github.snowflakeid.sql;

import org.jspecify.annotations.NullMarked;

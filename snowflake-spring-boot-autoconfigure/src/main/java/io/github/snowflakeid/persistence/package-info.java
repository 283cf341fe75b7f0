/** The annotation that gives entities Snowflake keys. */
@NullMarked
package io.github.snowflakeid.persistence;

import org.jspecify.annotations.NullMarked;

/** The adapters for Spring Data JDBC, R2DBC and MongoDB. Not API. */
@NullMarked
package io.github.snowflakeid.persistence.internal.springdata;

import org.jspecify.annotations.NullMarked;

/** Worker IDs claimed in a database table. Needs only JDBC. */
@NullMarked
package io.github.snowflakeid.worker.jdbc;

import org.jspecify.annotations.NullMarked;

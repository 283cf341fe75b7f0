/** Kinds of primary key, compared in a database. */
@NullMarked
package io.github.snowflakeid.benchmarks.keys;

import org.jspecify.annotations.NullMarked;

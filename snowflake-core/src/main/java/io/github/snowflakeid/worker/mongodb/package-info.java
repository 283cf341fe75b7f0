/** Worker IDs claimed in a MongoDB collection. Needs either the blocking or the reactive-streams driver. */
@NullMarked
package io.github.snowflakeid.worker.mongodb;

import org.jspecify.annotations.NullMarked;

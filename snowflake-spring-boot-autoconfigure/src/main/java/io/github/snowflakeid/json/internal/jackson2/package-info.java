/** IDs in Jackson 2. The package {@code jackson3} is its twin, so change both together. */
@NullMarked
package io.github.snowflakeid.json.internal.jackson2;

import org.jspecify.annotations.NullMarked;

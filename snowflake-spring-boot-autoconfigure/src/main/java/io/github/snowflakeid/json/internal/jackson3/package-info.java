/** IDs in Jackson 3. The package {@code jackson2} is its twin, so change both together. */
@NullMarked
package io.github.snowflakeid.json.internal.jackson3;

import org.jspecify.annotations.NullMarked;

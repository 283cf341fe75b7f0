/** Windows from a store that all instances share. */
@NullMarked
package io.github.snowflakeid.internal.shared;

import org.jspecify.annotations.NullMarked;

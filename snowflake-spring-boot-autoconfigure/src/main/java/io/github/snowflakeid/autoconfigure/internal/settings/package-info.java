/** Reads the snowflake.* settings, and refuses those that cannot work. This is not API. */
@NullMarked
package io.github.snowflakeid.autoconfigure.internal.settings;

import org.jspecify.annotations.NullMarked;

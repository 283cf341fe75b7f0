/** The ID generator, its layouts and text forms, and the marks that keep IDs from repeating. Needs only the JDK. */
@NullMarked
package io.github.snowflakeid;

import org.jspecify.annotations.NullMarked;

/** Windows from a file on this host, or from memory. */
@NullMarked
package io.github.snowflakeid.internal.local;

import org.jspecify.annotations.NullMarked;

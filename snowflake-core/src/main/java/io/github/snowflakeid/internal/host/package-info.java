/** Keeps apart the processes of one host that have no strategy and do not share their marks. */
@NullMarked
package io.github.snowflakeid.internal.host;

import org.jspecify.annotations.NullMarked;

/** The hot path: issuing IDs inside a window, wherever that came from. */
@NullMarked
package io.github.snowflakeid.internal.issue;

import org.jspecify.annotations.NullMarked;

/** What counters and series share: periods, formats, and the guard of numeric keys. */
@NullMarked
package io.github.snowflakeid.internal.numbering;

import org.jspecify.annotations.NullMarked;

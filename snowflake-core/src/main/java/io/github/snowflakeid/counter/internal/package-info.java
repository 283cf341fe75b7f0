/** How counters reserve and issue. Not API: it may change in any release. */
@NullMarked
package io.github.snowflakeid.counter.internal;

import org.jspecify.annotations.NullMarked;

/** Not API. */
@NullMarked
package io.github.snowflakeid.series.internal;

import org.jspecify.annotations.NullMarked;

/** Gapless numbers for invoices, kept in the caller's own transaction. */
@NullMarked
package io.github.snowflakeid.series;

import org.jspecify.annotations.NullMarked;

/** The application whose start is timed. */
@NullMarked
package io.github.snowflakeid.shop;

import org.jspecify.annotations.NullMarked;

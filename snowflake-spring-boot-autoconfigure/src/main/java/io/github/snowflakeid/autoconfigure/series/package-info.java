/** The settings and the beans of gapless series. */
@NullMarked
package io.github.snowflakeid.autoconfigure.series;

import org.jspecify.annotations.NullMarked;

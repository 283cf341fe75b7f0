/** Time, threads and the background job. */
@NullMarked
package io.github.snowflakeid.internal.run;

import org.jspecify.annotations.NullMarked;

/** Speed beside the peers. {@code Report} runs everything. */
@NullMarked
package io.github.snowflakeid.benchmarks;

import org.jspecify.annotations.NullMarked;

/** Spring Boot wiring, configured by the {@code snowflake.*} properties. */
@NullMarked
package io.github.snowflakeid.autoconfigure;

import org.jspecify.annotations.NullMarked;

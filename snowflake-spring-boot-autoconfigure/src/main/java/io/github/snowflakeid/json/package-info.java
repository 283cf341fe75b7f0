/** The annotation that keeps IDs whole in JSON. */
@NullMarked
package io.github.snowflakeid.json;

import org.jspecify.annotations.NullMarked;

/** How the library's tables come to exist beside the application's migrations. This is not API. */
@NullMarked
package io.github.snowflakeid.autoconfigure.internal.schema;

import org.jspecify.annotations.NullMarked;

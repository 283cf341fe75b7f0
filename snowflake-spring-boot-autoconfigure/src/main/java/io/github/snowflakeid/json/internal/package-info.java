/** Adapters that show IDs in an API. Not API: it may change in any release. */
@NullMarked
package io.github.snowflakeid.json.internal;

import org.jspecify.annotations.NullMarked;

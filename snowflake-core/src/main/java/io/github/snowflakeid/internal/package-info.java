/** Shared between the library's packages. Not API: it may change in any release. */
@NullMarked
package io.github.snowflakeid.internal;

import org.jspecify.annotations.NullMarked;

/** Adapters from persistence frameworks to the generator. Not API: it may change in any release. */
@NullMarked
package io.github.snowflakeid.persistence.internal;

import org.jspecify.annotations.NullMarked;

/** The adapter for Hibernate. Not API. */
@NullMarked
package io.github.snowflakeid.persistence.internal.hibernate;

import org.jspecify.annotations.NullMarked;

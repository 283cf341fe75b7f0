/** IDs in the OpenAPI documents that springdoc writes. */
@NullMarked
package io.github.snowflakeid.json.internal.openapi;

import org.jspecify.annotations.NullMarked;

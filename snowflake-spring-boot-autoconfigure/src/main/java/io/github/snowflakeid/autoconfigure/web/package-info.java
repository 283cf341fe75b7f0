/** IDs in JSON, in requests and in OpenAPI documents. */
@NullMarked
package io.github.snowflakeid.autoconfigure.web;

import org.jspecify.annotations.NullMarked;

/** Public IDs in Spring for GraphQL. */
@NullMarked
package io.github.snowflakeid.json.internal.graphql;

import org.jspecify.annotations.NullMarked;

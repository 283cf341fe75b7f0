/** What an ID property means, whichever library writes or describes it. */
@NullMarked
package io.github.snowflakeid.json.internal.model;

import org.jspecify.annotations.NullMarked;

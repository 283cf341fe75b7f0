/** Named beans, stores and the order of shutdown. This is not API. */
@NullMarked
package io.github.snowflakeid.autoconfigure.internal.beans;

import org.jspecify.annotations.NullMarked;

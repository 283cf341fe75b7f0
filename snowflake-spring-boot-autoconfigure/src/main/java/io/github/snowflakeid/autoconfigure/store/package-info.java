@NullMarked
package io.github.snowflakeid.autoconfigure.store;

import org.jspecify.annotations.NullMarked;

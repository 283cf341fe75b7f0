@NullMarked
package io.github.snowflakeid.autoconfigure.keys;

import org.jspecify.annotations.NullMarked;

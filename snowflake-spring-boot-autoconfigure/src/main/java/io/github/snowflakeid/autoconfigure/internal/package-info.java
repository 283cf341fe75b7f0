@NullMarked
package io.github.snowflakeid.autoconfigure.internal;

import org.jspecify.annotations.NullMarked;

/** Short, dense numbers from a shared store. Needs only the JDK. */
@NullMarked
package io.github.snowflakeid.counter;

import org.jspecify.annotations.NullMarked;

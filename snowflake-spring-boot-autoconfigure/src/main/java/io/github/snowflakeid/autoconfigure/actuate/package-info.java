/** Health, metrics and an endpoint for the generator, where Actuator and Micrometer are present. */
@NullMarked
package io.github.snowflakeid.autoconfigure.actuate;

import org.jspecify.annotations.NullMarked;

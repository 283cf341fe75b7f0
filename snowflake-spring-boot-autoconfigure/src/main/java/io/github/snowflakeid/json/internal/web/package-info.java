/** IDs in the arguments and results of Spring MVC and WebFlux controllers. */
@NullMarked
package io.github.snowflakeid.json.internal.web;

import org.jspecify.annotations.NullMarked;

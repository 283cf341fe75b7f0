/** Worker IDs claimed in Redis or Valkey. Needs Spring Data Redis with Lettuce or Jedis, but no Spring context. */
@NullMarked
package io.github.snowflakeid.worker.redis;

import org.jspecify.annotations.NullMarked;

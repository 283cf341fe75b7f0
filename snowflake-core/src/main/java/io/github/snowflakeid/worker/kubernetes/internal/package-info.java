@NullMarked
package io.github.snowflakeid.worker.kubernetes.internal;

import org.jspecify.annotations.NullMarked;

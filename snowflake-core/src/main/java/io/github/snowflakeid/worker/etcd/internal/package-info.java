@NullMarked
package io.github.snowflakeid.worker.etcd.internal;

import org.jspecify.annotations.NullMarked;

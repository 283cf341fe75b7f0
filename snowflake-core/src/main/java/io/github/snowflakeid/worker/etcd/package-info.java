/** Worker IDs claimed from etcd under a lease. Needs jetcd, but no Spring. */
@NullMarked
package io.github.snowflakeid.worker.etcd;

import org.jspecify.annotations.NullMarked;

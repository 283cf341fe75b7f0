/** Worker IDs claimed in Leases of a Kubernetes API server. Needs only the JDK. */
@NullMarked
package io.github.snowflakeid.worker.kubernetes;

import org.jspecify.annotations.NullMarked;

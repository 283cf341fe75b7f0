/** Worker IDs claimed in Leases of a Kubernetes API server. Needs SnakeYAML, but no Spring. */
@NullMarked
package io.github.snowflakeid.worker.kubernetes;

import org.jspecify.annotations.NullMarked;

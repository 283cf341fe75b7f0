/** Worker IDs claimed in ZooKeeper. Needs {@code org.apache.curator:curator-framework}. */
@NullMarked
package io.github.snowflakeid.worker.zookeeper;

import org.jspecify.annotations.NullMarked;

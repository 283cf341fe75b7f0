package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.autoconfigure.internal.settings.KeyTraits;
import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.annotation.Lazy;

/**
 * The zookeeper strategy.
 *
 * @param connectString Servers as host:port,host:port and an optional /chroot, for an application that has no
 *     CuratorFramework bean.
 * @param root Path under which every znode is kept.
 */
@ConfigurationProperties("snowflake.zookeeper")
@Lazy
record ZooKeeperProperties(
        @KeyTraits(commonWord = true) @Nullable String connectString,

        @KeyTraits(commonWord = true) @DefaultValue("/snowflake")
        String root)
        implements OwnProperties {}

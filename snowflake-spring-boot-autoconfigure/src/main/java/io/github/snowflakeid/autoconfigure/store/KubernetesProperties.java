package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.autoconfigure.internal.settings.KeyTraits;
import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.annotation.Lazy;

/**
 * The kubernetes strategy.
 *
 * @param namespace Kubernetes namespace that holds the Leases. The pod's own if unset.
 * @param apiServer URL of the API server. The pod's own if unset.
 * @param tokenFile File with the bearer token, read for each request. The service account's if unset.
 * @param caFile PEM file with the authorities that vouch for the API server. The service account's if unset.
 */
@ConfigurationProperties("snowflake.kubernetes")
@Lazy
record KubernetesProperties(
        @KeyTraits(commonWord = true) @Nullable String namespace,
        @KeyTraits(commonWord = true) @Nullable String apiServer,
        @KeyTraits(commonWord = true) @Nullable String tokenFile,
        @KeyTraits(commonWord = true) @Nullable String caFile)
        implements OwnProperties {}

package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.worker.kubernetes.KubernetesStoreBuilder;
import io.github.snowflakeid.worker.kubernetes.internal.ClusterAccess;
import io.github.snowflakeid.worker.kubernetes.internal.Pod;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;

/** The kubernetes strategy. A {@link Pod} bean stands in for the real pod in tests. */
final class KubernetesStoreFactory extends AbstractStoreFactory {

    KubernetesStoreFactory(ConfigurableListableBeanFactory beans) {
        super("kubernetes", beans);
    }

    @Override
    public Optional<String> offer() {
        return beans.getBean(Environment.class).containsProperty("KUBERNETES_SERVICE_HOST")
                ? Optional.of("snowflake.strategy=kubernetes, with a Role that may use Leases")
                : Optional.empty();
    }

    @Override
    public MarkStore open() {

        KubernetesProperties kubernetes = TypedValues.of(beans, KubernetesProperties.class);
        ClusterAccess access = beans.getBeanProvider(Pod.class)
                .getIfAvailable(Pod::current)
                .complete(
                        kubernetes.apiServer(),
                        kubernetes.namespace(),
                        path(kubernetes.tokenFile()),
                        path(kubernetes.caFile()));
        return new KubernetesStoreBuilder()
                .apiServer(access.apiServer())
                .namespace(access.namespace())
                .tokenFile(access.tokenFile())
                .caFile(access.caFile())
                .build();
    }

    private static @Nullable Path path(@Nullable String file) {
        return file == null ? null : Path.of(file);
    }
}

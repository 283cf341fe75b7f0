package io.github.snowflakeid.faults;

import io.github.snowflakeid.testing.KubernetesServer;
import io.github.snowflakeid.testing.StoreServer;

class KubernetesFaultsIT extends StoreFaults {

    @Override
    StoreServer startServer() {
        return new KubernetesServer();
    }
}

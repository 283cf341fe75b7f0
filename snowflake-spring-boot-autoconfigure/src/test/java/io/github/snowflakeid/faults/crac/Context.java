package io.github.snowflakeid.faults.crac;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

public final class Context<R extends Resource> {
    final List<R> resources = new CopyOnWriteArrayList<>();

    public void register(R resource) {
        resources.add(0, resource);
    }
}

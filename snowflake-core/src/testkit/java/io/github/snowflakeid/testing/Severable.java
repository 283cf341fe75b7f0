package io.github.snowflakeid.testing;

import io.github.snowflakeid.MarkStore;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.util.ReflectionUtils;

/** One instance's way to a store. Cutting it is a crash, as far as the store and the other instances can tell. */
public final class Severable {

    private final AtomicLong calls = new AtomicLong();
    private volatile boolean cut;

    public MarkStore to(MarkStore store) {
        return guard(MarkStore.class, store);
    }

    /** How many reads and writes have gone through. */
    public long calls() {
        return calls.get();
    }

    public void cut() {
        cut = true;
    }

    public void mend() {
        cut = false;
    }

    private <T> T guard(Class<T> type, T target) {
        return type.cast(java.lang.reflect.Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (cut && !method.getName().equals("renewalInterval")) {
                        throw new IllegalStateException("cut off");
                    }
                    if (method.getName().matches("read|readAll|compareAndSet|time|acquire|renew|revoke")) {
                        calls.incrementAndGet();
                    }
                    Object result = ReflectionUtils.invokeMethod(method, target, arguments);
                    return result instanceof Optional<?> found && found.orElse(null) instanceof MarkStore.Lease lease
                            ? Optional.of(guard(MarkStore.Lease.class, lease))
                            : result;
                }));
    }
}

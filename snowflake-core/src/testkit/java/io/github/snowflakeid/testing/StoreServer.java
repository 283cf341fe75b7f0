package io.github.snowflakeid.testing;

import io.github.snowflakeid.MarkStore;
import java.util.function.Function;

/** A real server behind a shared store, and what a fault can do to it. */
public interface StoreServer extends AutoCloseable {

    /** The one loopback port that clients use. The fault suite puts a relay in front of it for each process. */
    int port();

    /** A text from which {@link #opener} makes a store that reaches this server through the given port. */
    String address(int throughPort);

    /** A public class with a public constructor, so that another process can make it by name. */
    Class<? extends Function<String, MarkStore>> opener();

    /** Ends the server with no clean shutdown. What it has on disk stays. */
    void crash();

    /** Starts it again on the same port, and returns once it answers. */
    void start();

    /** Removes every entry of every namespace, and returns once the server answers. */
    void wipe();

    @Override
    void close();

    default MarkStore store() {
        return open(opener().getName(), address(port()));
    }

    static MarkStore open(String opener, String address) {
        return Machine.unchecked(() -> {
            @SuppressWarnings("unchecked")
            var open = (Function<String, MarkStore>) Class.forName(opener)
                    .asSubclass(Function.class)
                    .getConstructor()
                    .newInstance();
            return open.apply(address);
        });
    }
}

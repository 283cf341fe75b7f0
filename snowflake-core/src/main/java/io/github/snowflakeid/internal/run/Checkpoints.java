package io.github.snowflakeid.internal.run;

import io.github.snowflakeid.internal.Chance;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import org.crac.Context;
import org.crac.Core;
import org.crac.Resource;

/**
 * Tells the library's parts of a checkpoint of this JVM, if {@code org.crac} is on the class path. Whatever is in memory
 * at a checkpoint is in every copy, so a restored process may use only what it reserves afterwards.
 */
public final class Checkpoints {

    /** Stages are suspended in this order, so that what is given back still has a client, and resumed in reverse. */
    public enum Stage {
        RESERVATIONS,
        CLIENTS
    }

    /** A part that holds something which must not be copied. Either method may be called twice in a row. */
    public interface Member {

        /** Forgets it, and takes nothing new. Waits a few seconds at most. */
        void suspend();

        /** Must not wait, because the application's connection pool may still be suspended. */
        void resume();
    }

    private static final Map<Member, Stage> MEMBERS = new WeakHashMap<>();
    private static boolean suspended;

    static {
        try {
            Class.forName("org.crac.Core", false, Checkpoints.class.getClassLoader());
            Hook.register();
        } catch (ClassNotFoundException noCrac) {
            // Nothing will announce a checkpoint.
        }
    }

    private Checkpoints() {}

    /**
     * Registers the library's hook now, unless that has happened. A hook that is registered later runs before ours at a
     * checkpoint and after ours at a restore, so it can take IDs both times.
     */
    public static void listen() {
        // The first call of any method initializes this class, which registers the hook.
    }

    /** The member is held weakly. One that joins during a checkpoint is suspended at once. */
    public static void join(Stage stage, Member member) {
        synchronized (MEMBERS) {
            MEMBERS.put(member, stage);
            if (suspended) {
                member.suspend();
            }
        }
    }

    /** Runs before the checkpoint. */
    public static void suspendAll() {
        tell(true, Comparator.naturalOrder(), Member::suspend);
    }

    /** Runs after a restore, and after a checkpoint that failed. */
    public static void resumeAll() {
        Chance.reseed();
        tell(false, Comparator.reverseOrder(), Member::resume);
    }

    private static void tell(boolean suspends, Comparator<Stage> order, Consumer<Member> step) {
        List<Member> members;
        synchronized (MEMBERS) {
            suspended = suspends;
            members = new ArrayList<>(MEMBERS.keySet());
            members.sort(Comparator.comparing(MEMBERS::get, order));
        }
        members.forEach(step);
    }

    private static final class Hook implements Resource {

        /** The context holds its resources weakly. */
        private static final Hook HELD = new Hook();

        static void register() {
            Core.getGlobalContext().register(HELD);
        }

        @Override
        public void beforeCheckpoint(Context<? extends Resource> context) {
            suspendAll();
        }

        @Override
        public void afterRestore(Context<? extends Resource> context) {
            resumeAll();
        }
    }
}

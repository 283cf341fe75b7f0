package io.github.snowflakeid.internal.issue;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.run.BackgroundJob;
import io.github.snowflakeid.internal.run.Checkpoints;
import io.github.snowflakeid.internal.run.Platform.Job;
import java.util.function.Supplier;

/**
 * Gives a generator its source of windows: when it is built, and anew after each restore from a checkpoint. A source
 * never serves on both sides of a checkpoint, so nothing that it knows, or was about to write, can serve two copies.
 */
public final class SourceKeeper implements Checkpoints.Member {

    private static final long RETRY_MILLIS = 500;

    private final Settings settings;
    private final Issuer issuer;
    private final Supplier<WindowSource> opener;
    private final boolean local;

    private boolean suspended;

    /** The opener waits for a first window. A local source keeps its marks on this host. */
    public SourceKeeper(Settings settings, Cursor cursor, Supplier<WindowSource> opener, boolean local) {
        this.settings = settings;
        this.opener = opener;
        this.local = local;
        issuer = new Issuer(settings, cursor, new Absent(settings));
    }

    /** Opens the first source on the caller's thread, and throws if that fails. */
    public Issuer start() {
        WindowSource absent = issuer.source();
        Checkpoints.join(Checkpoints.Stage.RESERVATIONS, this);
        try {
            open(absent);
            Issuer.rehearseInBackground(settings, new Absent(settings));
            return issuer;
        } catch (RuntimeException e) {
            issuer.close();
            throw e;
        }
    }

    /** A source that took so long that a checkpoint began meanwhile is given back unused. */
    private void open(WindowSource absent) {
        if (issuer.source() == absent && !issuer.isClosed()) {
            WindowSource opened = opener.get();
            if (!issuer.takeUp(absent, opened)) {
                opened.end(-1);
            }
        }
    }

    @Override
    public synchronized void suspend() {
        suspended = true;
        if (issuer.giveUp(new Absent(settings)) && local) {
            settings.log()
                    .warn(Messages.of(
                            "This JVM is being checkpointed, and its worker ID is fixed or comes from the host name. Copies"
                                    + " that are restored on different hosts can get the same worker ID, and then repeat IDs.",
                            "Set snowflake.strategy to a shared store, such as jdbc or etcd."));
        }
    }

    @Override
    public synchronized void resume() {
        if (suspended) {
            suspended = false;
            WindowSource absent = issuer.source();
            new BackgroundJob(settings.platform(), settings.log(), "snowflake-restore", () -> reopen(absent)).wake();
        }
    }

    private long reopen(WindowSource absent) {
        try {
            open(absent);
            return Job.DONE;
        } catch (RuntimeException e) {
            if (absent.failure() == null) {
                settings.log().warn("The restored JVM has no worker ID yet, and is retrying. " + e.getMessage());
            }
            absent.failed(
                    e instanceof IdGenerationException known
                            ? known
                            : new WorkerUnavailableException(
                                    "The restored JVM cannot take a worker ID: " + Messages.causes(e),
                                    "Remove that cause.",
                                    e));
            return RETRY_MILLIS;
        }
    }

    /** Stands in while there is no source. Callers wait for the next as long as start-up would. */
    private static final class Absent extends WindowSource {

        Absent(Settings settings) {
            super(settings);
        }

        @Override
        public void request(long tick, long millis) {}

        @Override
        public long requestTimeoutMillis() {
            return failure() == null ? settings.acquireTimeout() : settings.maxWait();
        }

        @Override
        public IdGenerationException noWindow() {
            return failure() != null
                    ? super.noWindow()
                    : new WorkerUnavailableException(
                            "The worker ID was given up for a checkpoint of this JVM, and no other has been claimed yet.",
                            "Take no ID while a checkpoint is made. After a restore, check the store.",
                            null);
        }

        @Override
        public String recovery() {
            return "restart the application";
        }

        @Override
        public void close(long lastTick) {}
    }
}

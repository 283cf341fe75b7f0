package io.github.snowflakeid.internal.local;

import io.github.snowflakeid.ClockMovedBackwardsException;
import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.issue.Cursor;
import io.github.snowflakeid.internal.issue.Refusals;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.issue.WindowSource;
import io.github.snowflakeid.internal.run.BackgroundJob;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Short windows from a file, so that restarts and processes on one host can share a worker ID. Only {@link MarkJob}
 * touches the file, on its own thread, so every wait here has a limit whatever the disk does.
 */
public final class FileWindows extends WindowSource {

    private final MarkFile file;
    private final MarkJob job;
    private final BackgroundJob thread;

    private FileWindows(Settings settings, int node, Cursor cursor, StateDirectory directory) {
        super(settings);
        file = new MarkFile(directory, settings, node);
        job = new MarkJob(settings, node, cursor, file, this);
        thread = new BackgroundJob(settings.platform(), settings.log(), "snowflake-mark-file", job);
    }

    public static WindowSource open(Settings settings, int node, Cursor cursor, StateDirectory directory) {
        FileWindows marks = new FileWindows(settings, node, cursor, directory);
        try {
            marks.start();
            return marks;
        } catch (IOException e) {
            SettingException unusable = new SettingException(
                    "state-directory",
                    directory.path(),
                    "it cannot be used (" + MarkJob.reason(e) + ").",
                    "Set snowflake.state-directory to a directory that this user can write to.");
            if (!directory.isDefault()) {
                throw unusable.because(e);
            }
            settings.log()
                    .warn(
                            "Going on with no history: a restart on an earlier clock, or a second process with this worker ID,"
                                    + " can repeat IDs. The default of " + unusable.getMessage());
            return MemoryWindows.open(settings, node, cursor);
        }
    }

    private void start() throws IOException {
        thread.wake();
        if (!settings.platform().await(() -> window().node() >= 0 || job.startFailure() != null, STALL_MILLIS)) {
            thread.finish(() -> job.giveBack(-1), 0);
            throw job.blocked();
        }
        Exception failure = job.startFailure();
        if (failure instanceof IOException unusable) {
            throw unusable;
        }
        if (failure instanceof RuntimeException refusal) {
            throw refusal;
        }
        if (!job.foundHistory()) {
            MemoryWindows.outwaitPredecessor(settings);
        }
    }

    @Override
    public void request(long tick, long millis) {
        IdGenerationException failure = failure();
        if (failure != null && job.hasJustFailed()) {
            // Each caller gets an exception of its own, with its own stack.
            throw failure instanceof ClockMovedBackwardsException
                    ? new ClockMovedBackwardsException(
                            failure.problem(), failure.fix().orElse(""))
                    : Refusals.because("", failure);
        }
        job.ask(tick, millis);
        thread.wake();
    }

    @Override
    public long requestTimeoutMillis() {
        return STALL_MILLIS;
    }

    @Override
    public long aheadTimeoutMillis() {
        return Reservation.aheadTimeoutMillis(settings);
    }

    @Override
    public @Nullable IdGenerationException obstacle(long tick) {
        return job.isBlocked() ? job.blocked() : failure();
    }

    @Override
    public IdGenerationException noWindow() {
        return failure() == null || job.isBlocked() ? job.blocked() : super.noWindow();
    }

    @Override
    public String recovery() {
        return file.recovery();
    }

    @Override
    public void close(long lastTick) {
        if (!thread.finish(() -> job.giveBack(lastTick), STALL_MILLIS)) {
            settings.log().debug("The rest of the window was not given back in time, and passes by itself.");
        }
    }
}

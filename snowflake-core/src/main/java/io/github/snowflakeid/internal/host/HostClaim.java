package io.github.snowflakeid.internal.host;

import io.github.snowflakeid.internal.Hashes;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.issue.WindowSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A worker ID that no process on this host uses with other marks, as far as their announcements tell. */
public final class HostClaim implements WindowSource.Watcher {

    /** Every user can write here, and systemd's {@code PrivateTmp} does not hide it. */
    public static final Path FOLDER = Path.of("/dev/shm");

    private static final int ATTEMPTS = 20;
    private static final long LONGEST_WAIT_MILLIS = 5_000;

    private final Settings settings;
    private final Announcements announcements;
    private final int preferred;
    private final long identity;
    private final String marks;

    private int workerId;
    private @Nullable HeldAnnouncement posted;

    private HostClaim(Settings settings, Path folder, int preferred, String identity) {
        this.settings = settings;
        this.preferred = preferred;
        // Hosts that share a directory and a folder, but not a name, keep their own hashes.
        this.identity = Hashes.of(preferred + " " + identity);
        marks = HexFormat.of().toHexDigits(this.identity);
        String prefix = "snowflake-ids-1_" + settings.namespace() + "_"
                + settings.bits().signature() + "_";
        announcements = new Announcements(folder, prefix, settings.platform());
        workerId = preferred;
    }

    /** Never fails: if no other worker ID can be had, the claim is for the preferred one. */
    public static HostClaim take(Settings settings, Path folder, int preferred, String directoryIdentity) {
        HostClaim claim = new HostClaim(settings, folder, preferred, directoryIdentity);
        if (Files.isDirectory(folder)) {
            try {
                claim.search();
            } catch (IOException | UnsupportedOperationException e) {
                claim.keepPreferred(e);
            }
        }
        return claim;
    }

    public int workerId() {
        return workerId;
    }

    @Override
    public synchronized void reaching(long lastTick) {
        if (posted != null) {
            posted.record(settings.bits().endOf(lastTick));
        }
    }

    /**
     * Waits out what was borrowed, so that a successor with other marks can have the same worker ID. If that takes too
     * long, the announcement stays behind to tell it how far the IDs went.
     */
    @Override
    public void ended(long lastTick) {
        long until = settings.bits().endOf(lastTick);
        if (posted != null && lastTick >= 0) {
            settings.platform().sleep(Math.min(until + 1 - settings.clock().millis(), LONGEST_WAIT_MILLIS));
        }
        synchronized (this) {
            if (posted != null && lastTick >= 0 && until >= settings.clock().millis()) {
                posted.record(until);
                posted.leave();
                posted = null;
            }
            withdraw();
        }
    }

    private void search() throws IOException {
        for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
            workerId = choose(announcements.look());
            // Announce before looking: of two that start together, at least one then sees the other.
            HeldAnnouncement own = announce();
            if (own != null) {
                Announcements.View view = announcements.look();
                if (!taken(view).contains(settings.node(workerId))) {
                    outwaitEnded(view.stale(), own.path());
                    logMove();
                    return;
                }
                withdraw();
            }
            settings.platform().sleep(1 + settings.platform().random(10 * attempt));
        }
        throw new IOException("other processes took each worker ID that was tried");
    }

    private int choose(Announcements.View view) throws IOException {
        Set<Integer> taken = taken(view);
        int min = settings.minWorkerId();
        for (Announcement sharer : view.live()) {
            int shared = settings.bits().workerOf(sharer.node());
            boolean inPool =
                    shared >= min && shared <= settings.maxWorkerId() && settings.node(shared) == sharer.node();
            if (inPool && sharer.marks().equals(marks) && !taken.contains(sharer.node())) {
                return shared;
            }
        }
        if (!taken.contains(settings.node(preferred))) {
            return preferred;
        }
        // Numbered hosts hash to consecutive worker IDs, so the search starts in the far half of the pool.
        long size = settings.maxWorkerId() - min + 1L;
        long start = preferred - min + size / 4 + Long.remainderUnsigned(identity, Math.max(1, size / 2));
        for (long step = 0; step < size; step++) {
            int candidate = min + (int) ((start + step) % size);
            if (!taken.contains(settings.node(candidate))) {
                return candidate;
            }
        }
        throw new IOException("every worker ID in the pool is taken");
    }

    private Set<Integer> taken(Announcements.View view) {
        Set<Integer> nodes = new HashSet<>();
        for (Announcement other : view.live()) {
            if (!other.marks().equals(marks)) {
                nodes.add(other.node());
            }
        }
        long tooLate = settings.clock().millis() + LONGEST_WAIT_MILLIS;
        view.stale().forEach((ended, until) -> {
            if (until > tooLate && !ended.marks().equals(marks)) {
                nodes.add(ended.node());
            }
        });
        return nodes;
    }

    private @Nullable HeldAnnouncement announce() throws IOException {
        long reach = Math.min(
                LONGEST_WAIT_MILLIS, settings.maxBorrow() + settings.bits().tickMillis());
        posted = HeldAnnouncement.tryPost(Announcement.freshPath(
                announcements.folder(), announcements.prefix(), settings.node(workerId), marks, reach));
        return posted;
    }

    /** A stale file is the only sign of how far an ended process's IDs went, so it is removed only after that time. */
    private void outwaitEnded(Map<Announcement, Long> stale, Path own) {
        long now = settings.clock().millis();
        long wait = 0;
        for (Map.Entry<Announcement, Long> entry : stale.entrySet()) {
            Announcement ended = entry.getKey();
            boolean sameNode = ended.node() == settings.node(workerId);
            if (entry.getValue() == Announcements.UNKNOWN) {
                wait = Math.max(wait, sameNode || haveOneOwner(ended.path(), own) ? ended.reach() : 0);
            } else if (sameNode && !ended.marks().equals(marks)) {
                wait = Math.max(wait, entry.getValue() + 1 - now);
            }
        }
        settings.platform().sleep(Math.min(wait, LONGEST_WAIT_MILLIS));
        stale.forEach((ended, until) -> {
            if (until < settings.clock().millis() && haveOneOwner(ended.path(), own)) {
                Announcements.remove(ended);
            }
        });
    }

    private static boolean haveOneOwner(Path one, Path another) {
        try {
            return Files.getOwner(one, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(another));
        } catch (IOException gone) {
            return false;
        }
    }

    private void logMove() {
        if (workerId != preferred) {
            settings.log()
                    .info("This process takes worker ID " + workerId + " in place of " + preferred
                            + ", to stay apart from a process on this host that has another state directory.");
        }
    }

    private void keepPreferred(Exception cause) {
        withdraw();
        workerId = preferred;
        try {
            announce();
        } catch (IOException | UnsupportedOperationException e) {
            // Later processes will not notice this one, which the warning covers.
        }
        settings.log()
                .warn(Messages.of(
                        "This process keeps worker ID " + preferred + ", and can repeat the IDs of a process on this"
                                + " host that has another state directory. No free worker ID was found through "
                                + Messages.quote(announcements.folder()) + " ("
                                + cause.getClass().getSimpleName() + ": "
                                + Messages.causes(cause) + ").",
                        "Give the processes one snowflake.state-directory, or each its own snowflake.worker-id."));
    }

    private void withdraw() {
        if (posted != null) {
            posted.withdraw();
            posted = null;
        }
    }
}

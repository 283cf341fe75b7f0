package io.github.snowflakeid.internal.host;

import io.github.snowflakeid.internal.run.Platform;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** The announcements of one namespace and layout, in a folder that everyone can write to. */
record Announcements(Path folder, String prefix, Platform platform) {

    private static final int MOST_FILES = 50_000;
    private static final long LOOK_MILLIS = 3_000;

    /** Two threads of one JVM cannot lock a file at once. Copies of this class share only a string constant. */
    private static final Object EVERY_CLASS_LOADER = "io.github.snowflakeid.Board";

    /** The time of an announcement that holds none. */
    static final long UNKNOWN = -1;

    /** The announcements of running generators, and those that ended ones left, each with the time that it holds. */
    record View(List<Announcement> live, Map<Announcement, Long> stale) {}

    /** Uses a thread of its own, since a file's owner can swap it for one that blocks whoever opens it. */
    View look() throws IOException {
        Future<View> view = platform.call("snowflake-announcements", this::list);
        if (!platform.await(view::isDone, LOOK_MILLIS)) {
            throw new IOException("reading it took more than " + LOOK_MILLIS + " ms");
        }
        try {
            return view.get();
        } catch (ExecutionException | InterruptedException e) {
            // A future that is done does not wait, and so is never interrupted.
            throw new IOException("it cannot be read", e.getCause());
        }
    }

    private View list() throws IOException {
        View view = new View(new ArrayList<>(), new HashMap<>());
        int count = 0;
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                if (++count > MOST_FILES) {
                    throw new IOException("it has more than " + MOST_FILES + " files");
                }
                Announcement found = Announcement.parse(file, prefix);
                if (found == null || !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                    continue;
                }
                try {
                    // Closing any descriptor of a file drops this process's lock on it, so ours are never opened.
                    if (found.isOfThisJvm() || isLocked(file, false)) {
                        view.live().add(found);
                    } else {
                        view.stale().put(found, timeIn(file));
                    }
                } catch (NoSuchFileException | AccessDeniedException e) {
                    // A file that is gone, or is not yet readable, announces nothing.
                }
            }
        }
        return view;
    }

    private static long timeIn(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
            String text = new String(in.readNBytes(HeldAnnouncement.DIGITS), StandardCharsets.US_ASCII);
            return text.matches("[0-8][0-9]{18}") ? Long.parseLong(text) : UNKNOWN;
        }
    }

    /** Removes a stale announcement, unless it has been locked since. */
    static void remove(Announcement stale) {
        try {
            isLocked(stale.path(), true);
        } catch (IOException e) {
            // Another process was first, or a later one will try again.
        }
    }

    private static boolean isLocked(Path file, boolean removeIfNot) throws IOException {
        FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
        synchronized (EVERY_CLASS_LOADER) {
            try (channel) {
                boolean locked = channel.tryLock(0, Long.MAX_VALUE, true) == null;
                if (!locked && removeIfNot) {
                    Files.delete(file);
                }
                return locked;
            }
        }
    }
}

package io.github.snowflakeid.internal.host;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/** An announcement whose lock this generator holds. It is written as a file, since an interrupt would close a channel. */
record HeldAnnouncement(Path path, RandomAccessFile file) {

    static final int DIGITS = 19;

    /** Null if another process of this user probed or removed the file before it was locked. */
    static @Nullable HeldAnnouncement tryPost(Path path) throws IOException {
        // The file is private until it is locked, so that no other user can lock it first.
        Files.createFile(path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        HeldAnnouncement posted = new HeldAnnouncement(path, new RandomAccessFile(path.toFile(), "rw"));
        boolean held = false;
        try {
            if (posted.file.getChannel().tryLock() != null && Files.exists(path)) {
                Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-r--r--"));
                held = true;
            }
            return held ? posted : null;
        } finally {
            if (!held) {
                posted.withdraw();
            }
        }
    }

    /** Records the time that IDs may reach. */
    void record(long untilMillis) {
        String digits = Long.toString(Math.max(0, untilMillis));
        try {
            file.seek(0);
            file.write(("0".repeat(DIGITS - digits.length()) + digits).getBytes(StandardCharsets.US_ASCII));
        } catch (IOException full) {
            // The file stays empty, and a successor goes by the reach in its name.
        }
    }

    /** Unlocks the file, which then counts as an ended process's, also within this JVM. */
    void leave() {
        try (file) {
            Files.move(path, Announcement.ofNoJvm(path));
        } catch (IOException e) {
            // Only this JVM takes the file for a live one.
        }
    }

    void withdraw() {
        try (file) {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            // A file that stays behind counts as a crashed process's.
        }
    }
}

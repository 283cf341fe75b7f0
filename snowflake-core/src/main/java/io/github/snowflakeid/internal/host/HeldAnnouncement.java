package io.github.snowflakeid.internal.host;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An announcement whose lock this generator holds. */
record HeldAnnouncement(Path path, FileChannel channel) {

    /** Null if another process of this user probed or removed the file before it was locked. */
    static @Nullable HeldAnnouncement tryPost(Path path) throws IOException {
        // The file is private until it is locked, so that no other user can lock it first.
        HeldAnnouncement posted = new HeldAnnouncement(
                path,
                FileChannel.open(
                        path,
                        Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))));
        boolean held = false;
        try {
            if (posted.channel.tryLock() != null && Files.exists(path)) {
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

    void withdraw() {
        try (channel) {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            // A file that stays behind counts as a crashed process's.
        }
    }
}

package io.github.snowflakeid.internal.local;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Where local marks live. The default one is in a folder that everyone can write to, so it is not taken on trust. */
public final class StateDirectory {

    private final Path path;
    private final boolean isDefault;
    private @Nullable Object trustedOwner;

    public StateDirectory(Path path, boolean isDefault) {
        this.path = path.toAbsolutePath();
        this.isDefault = isDefault;
    }

    public static Path defaultPath() {
        StringBuilder name = new StringBuilder("snowflake-ids-");
        for (char c : System.getProperty("user.name", "").toCharArray()) {
            name.append(c < 128 && Character.isLetterOrDigit(c) ? c : '_');
        }
        return Path.of(System.getProperty("java.io.tmpdir"), name.toString());
    }

    /** Equal for processes that share this directory, whatever each calls it. Null if it cannot hold marks. */
    public @Nullable String identity() {
        try {
            ensure();
            Path real = path.toRealPath();
            return Files.isWritable(real)
                    ? Files.readAttributes(real, BasicFileAttributes.class).fileKey() + " " + real
                    : null;
        } catch (IOException unusable) {
            return null;
        }
    }

    /** A random name for a host that has none. Stored format: the file {@code drawn-name} holds it as a UUID. */
    public String drawnName() {
        Path file = path.resolve("drawn-name");
        String drawn = UUID.randomUUID().toString();
        try {
            if (!Files.isRegularFile(file) || Files.size(file) != drawn.length()) {
                Files.move(Files.writeString(path.resolve("." + drawn), drawn), file, StandardCopyOption.ATOMIC_MOVE);
            }
            return UUID.fromString(Files.readString(file)).toString();
        } catch (IOException | IllegalArgumentException notRemembered) {
            return drawn;
        }
    }

    Path path() {
        return path;
    }

    boolean isDefault() {
        return isDefault;
    }

    /** Runs before each use: a cleaner of temporary files may have removed the directory, and anyone replaced it. */
    void ensure() throws IOException {
        if (isDefault && path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            ensurePrivate();
        } else if (!Files.isDirectory(path)) {
            Files.createDirectories(path);
        }
    }

    private void ensurePrivate() throws IOException {
        PosixFileAttributes found = findOrCreate();
        if (!found.isDirectory()) {
            throw new IOException("it is a link or a file");
        }
        if (found.permissions().contains(PosixFilePermission.GROUP_WRITE)
                || found.permissions().contains(PosixFilePermission.OTHERS_WRITE)) {
            throw new IOException("other users can write to it");
        }
        if (trustedOwner == null) {
            trustedOwner = currentUser();
        }
        if (!found.owner().equals(trustedOwner)) {
            throw new IOException("another user owns it");
        }
    }

    private PosixFileAttributes findOrCreate() throws IOException {
        try {
            return Files.readAttributes(path, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        } catch (NoSuchFileException absent) {
            try {
                Files.createDirectory(
                        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            } catch (FileAlreadyExistsException raced) {
                // Another process was first; the caller checks what it made.
            }
            return Files.readAttributes(path, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        }
    }

    /** The owner of a file that we make: in a container, {@code user.name} often names nobody. */
    private Object currentUser() throws IOException {
        Path probe = Files.createFile(
                path.resolve(".probe" + ThreadLocalRandom.current().nextLong()));
        try {
            return Files.getOwner(probe, LinkOption.NOFOLLOW_LINKS);
        } finally {
            Files.deleteIfExists(probe);
        }
    }
}

package io.github.snowflakeid.internal.local;

import io.github.snowflakeid.internal.Formats;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.issue.Settings;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * One mark in a file that processes share. Stored format: {@code snowflake-mark/1 <19 digits> <CRC-32>\n}, always
 * overwritten in place. Not for use by two threads at once.
 */
final class MarkFile {

    /** Stands for the mark of a file that is new or damaged. */
    static final long NO_HISTORY = -1;

    private static final String HEADER = Formats.MARK + "1 ";
    private static final int DIGITS = 19;
    private static final int LENGTH = HEADER.length() + DIGITS + 10;

    /** The last mark that this JVM wrote to each file, under the file's monitor. It outlives a file that is lost. */
    private static final Map<Object, Long> WRITTEN = new ConcurrentHashMap<>();

    private final StateDirectory directory;
    private final Path path;

    MarkFile(StateDirectory directory, Settings settings, int node) {
        this.directory = directory;
        path = directory.path().resolve(name(settings, node));
    }

    static String name(Settings settings, int node) {
        return settings.namespace() + "_" + settings.bits().signature() + "_" + node + ".mark";
    }

    /**
     * Closing any descriptor of a file drops the whole process's lock on it, so only one thread may have it open. An
     * interned string is the one object that copies of this class in other class loaders share.
     */
    static Object monitor(Path file) throws IOException {
        Path real;
        try {
            real = file.toRealPath();
        } catch (NoSuchFileException absent) {
            real = file.resolveSibling(".").toRealPath().resolve(file.getFileName());
        }
        return ("io.github.snowflakeid.MarkFile " + real).intern();
    }

    String recovery() {
        return "stop the application, remove " + path + " and start it again";
    }

    Path path() {
        return path;
    }

    interface Change {
        /** Gets the file's mark and the last that this JVM wrote to it. Either may be {@link #NO_HISTORY}. */
        Span apply(long stored, long written);
    }

    /** Replaces the mark under the file's lock. Null, at once, if another process has the lock. */
    @Nullable
    Span update(Change change) throws IOException {
        directory.ensure();
        Object monitor = monitor(path);
        synchronized (monitor) {
            return updateAlone(monitor, change);
        }
    }

    private @Nullable Span updateAlone(Object monitor, Change change) throws IOException {
        // Unlike a channel's reads and writes, these and tryLock ignore interrupts.
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            if (file.getChannel().tryLock() == null) {
                return null;
            }
            byte[] record = new byte[(int) Math.min(LENGTH, file.length())];
            file.readFully(record);
            long mark = parse(new String(record, StandardCharsets.ISO_8859_1), path);
            Span changed = change.apply(mark, WRITTEN.getOrDefault(monitor, NO_HISTORY));
            if (changed.mark() != mark) {
                file.seek(0);
                file.write(format(changed.mark()).getBytes(StandardCharsets.ISO_8859_1));
                WRITTEN.put(monitor, changed.mark());
            }
            return changed;
        } catch (OverlappingFileLockException lockedByOtherCodeInThisJvm) {
            return null;
        }
    }

    static String format(long mark) {
        String digits = Long.toString(mark);
        String text = HEADER + "0".repeat(DIGITS - digits.length()) + digits;
        CRC32 checksum = new CRC32();
        checksum.update(text.getBytes(StandardCharsets.ISO_8859_1));
        return text + " " + HexFormat.of().toHexDigits((int) checksum.getValue()) + "\n";
    }

    static long parse(String record, Path path) {
        if (record.length() == LENGTH && record.startsWith(HEADER)) {
            try {
                long mark = Long.parseLong(record, HEADER.length(), HEADER.length() + DIGITS, 10);
                return mark >= 0 && mark <= Formats.HIGHEST_MARK && format(mark).equals(record) ? mark : NO_HISTORY;
            } catch (NumberFormatException damaged) {
                return NO_HISTORY;
            }
        }
        if (Formats.isNewer(record, Formats.MARK)) {
            throw Formats.newer("The file " + Messages.quote(path), record);
        }
        return NO_HISTORY;
    }
}

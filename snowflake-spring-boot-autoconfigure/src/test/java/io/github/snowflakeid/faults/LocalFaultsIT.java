package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("full")
class LocalFaultsIT {

    @TempDir
    Path directory;

    @Test
    void processesThatShareAWorkerIdRepeatNoId() throws Exception {
        Path real = Files.createDirectory(directory.resolve("real"));
        Path marks = Files.createSymbolicLink(directory.resolve("marks"), real);
        Path file = real.resolve("default_1288834974657-1ms-t41n10s12_1.mark");
        try (Rig rig = new Rig(2, List.of(), none -> "-Dmarks=" + marks, List.of("-Drate=100000"))) {
            List<NodeProcess> both = List.of(rig.add(0), rig.add(0));
            both.forEach(Rig::awaitIds);
            rig.awaitService();

            Files.delete(file);
            Rig.waitUntil("the file is back", () -> Files.exists(file));
            rig.awaitService();
            Files.writeString(file, "damaged", StandardOpenOption.WRITE);
            Rig.waitUntil("the file is mended", () -> Files.readString(file).startsWith("snowflake-mark/1"));
            rig.awaitService();
            assertThat(rig.total(Node.REFUSED)).isZero();

            // Permissions do not stop root, but a path through a plain file stops everyone.
            relink(marks, file);
            both.forEach(Rig::awaitRefusal);
            relink(marks, real);
            both.forEach(Rig::awaitIds);

            rig.killInABurst();
            rig.awaitService();
            rig.holder().stop();
            Rig.awaitIds(rig.add(-5));
            rig.awaitService();

            rig.finish("local marks").assertClean(1_000_000);
        }
    }

    private void relink(Path link, Path target) throws IOException {
        Files.move(Files.createSymbolicLink(directory.resolve("next"), target), link, StandardCopyOption.ATOMIC_MOVE);
    }
}

package io.github.snowflakeid.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** This host's name, from the operating system. {@code InetAddress} would ask DNS, which can take many seconds. */
public final class Hostname {

    private Hostname() {}

    /** The name, or a refusal that says how to give one. */
    public static String ofThisHost() {
        String name = find();
        if (name == null) {
            throw new SettingException(
                    "The operating system gave no host name.", "Set snowflake.hostname or snowflake.worker-id.");
        }
        return name;
    }

    /** The name, if there is one. */
    public static @Nullable String find() {
        String name = fromKernel();
        if (name.isBlank()) {
            name = System.getenv().getOrDefault("COMPUTERNAME", "");
        }
        if (name.isBlank()) {
            name = fromCommand();
        }
        return name.isBlank() ? null : name.strip();
    }

    private static String fromKernel() {
        try (InputStream in = Files.newInputStream(Path.of("/proc/sys/kernel/hostname"))) {
            return new String(in.readNBytes(256), StandardCharsets.UTF_8);
        } catch (IOException notLinux) {
            return "";
        }
    }

    private static String fromCommand() {
        try {
            Process process = new ProcessBuilder("hostname").start();
            try {
                return process.waitFor(2, TimeUnit.SECONDS) && process.exitValue() == 0
                        ? new String(process.getInputStream().readNBytes(256), StandardCharsets.UTF_8)
                        : "";
            } finally {
                process.destroyForcibly();
            }
        } catch (IOException noSuchCommand) {
            return "";
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return "";
        }
    }
}

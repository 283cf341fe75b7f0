package io.github.snowflakeid.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This host's name, from the operating system. {@code InetAddress} would ask DNS, which can take many seconds. */
public final class Hostname {

    private static final int WINDOWS_LIMIT = 15;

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
            name = uncut(System.getenv().getOrDefault("COMPUTERNAME", ""), Hostname::fromCommand);
        }
        if (name.isBlank()) {
            name = fromCommand();
        }
        return name.isBlank() ? null : name.strip();
    }

    /** Whether the name is one that says nothing about the host. */
    public static boolean isLocalhost(String name) {
        return name.strip().equalsIgnoreCase("localhost") || name.strip().equalsIgnoreCase("localhost.localdomain");
    }

    /** Windows cuts {@code COMPUTERNAME} to 15 characters. A name that was not cut stays as it is. */
    static String uncut(String computerName, Supplier<String> fullName) {
        if (computerName.length() != WINDOWS_LIMIT) {
            return computerName;
        }
        String full = fullName.get().strip().split("\\.", -1)[0];
        return full.regionMatches(true, 0, computerName, 0, WINDOWS_LIMIT) ? full : computerName;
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

package io.github.snowflakeid.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Certificates for 127.0.0.1. They are self-signed, so each is its own authority. */
public final class Certificates {

    private Certificates() {}

    /** Writes {@code <name>.crt} and {@code <name>.key} for each name. */
    public static void write(Path folder, String... names) {
        Machine.require(Machine.find("openssl").isPresent(), "openssl");
        for (String name : names) {
            String file = folder.resolve(name).toString();
            List<String> command = new ArrayList<>(List.of("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes"));
            command.addAll(List.of("-days", "2", "-subj", "/CN=" + name, "-addext", "subjectAltName=IP:127.0.0.1"));
            command.addAll(List.of("-keyout", file + ".key", "-out", file + ".crt"));
            Machine.run(command);
        }
    }
}

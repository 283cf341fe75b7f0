package io.github.snowflakeid.faults.crac;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What {@code org.crac} calls in place of a CRaC JDK's class. It prints what such a JDK would refuse to save. */
public final class Core {
    private static final Context<Resource> GLOBAL = new Context<>();

    private Core() {}

    public static Context<Resource> getGlobalContext() {
        return GLOBAL;
    }

    public static void checkpointRestore() throws Exception {
        List<Resource> resources = new ArrayList<>(GLOBAL.resources);
        for (Resource resource : resources) {
            resource.beforeCheckpoint(GLOBAL);
        }
        System.out.println("open at the checkpoint: " + open());
        Collections.reverse(resources);
        for (Resource resource : resources) {
            resource.afterRestore(GLOBAL);
        }
    }

    /** The JDK keeps one Unix socket for itself, and CRaC knows that and the class path. */
    private static List<String> open() throws IOException {
        String unixSockets = Files.readString(Path.of("/proc/self/net/unix"));
        List<String> open = new ArrayList<>();
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            if (Integer.parseInt(descriptor.getName()) > 2 && Files.isSymbolicLink(descriptor.toPath())) {
                String target = Files.readSymbolicLink(descriptor.toPath()).toString();
                boolean unix = target.startsWith("socket:") && unixSockets.contains(" " + target.replaceAll("\\D", ""));
                if (!unix && !target.matches(".*(\\.jar|/lib/modules|/dev/u?random)|/(proc|sys)/.*")) {
                    open.add(target);
                }
            }
        }
        return open;
    }
}

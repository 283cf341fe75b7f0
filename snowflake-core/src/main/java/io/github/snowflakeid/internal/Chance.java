package io.github.snowflakeid.internal;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Random values that differ between the copies of one process, although those share every generator's state. */
public final class Chance {

    private static final SecureRandom SEEDS = new SecureRandom();

    private static volatile long salt;

    private Chance() {}

    /** 32 hex digits, which keep a text from ever being stored twice. */
    public static String token() {
        UUID random = UUID.randomUUID();
        return HexFormat.of().toHexDigits(random.getMostSignificantBits())
                + HexFormat.of().toHexDigits(random.getLeastSignificantBits() ^ salt);
    }

    /** From 0 to below the bound. */
    public static int below(int bound) {
        return Math.floorMod(ThreadLocalRandom.current().nextLong() ^ salt, bound);
    }

    /** A seed comes straight from the operating system, where other random bytes may come from a copied buffer. */
    public static void reseed() {
        salt = ByteBuffer.wrap(SEEDS.generateSeed(Long.BYTES)).getLong();
    }
}

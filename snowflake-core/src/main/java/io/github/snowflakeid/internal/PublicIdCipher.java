package io.github.snowflakeid.internal;

import io.github.snowflakeid.PublicIds;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/**
 * Stored format: the ID and the first 8 bytes of the prefix's SHA-256 make one AES block, which is encrypted and written
 * as an unsigned big-endian number in 22 digits of {@code 0-9A-Za-z}.
 */
public final class PublicIdCipher implements PublicIds {

    public static final String MAKE_A_KEY = "Make a key with `openssl rand -base64 32`, and keep it secret.";

    private static final String DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    private static final int WIDTH = 22;
    private static final int MOST_KEYS = 16;
    private static final int MOST_REMEMBERED_PREFIXES = 1_000;

    /** Sixteen random bytes have fewer distinct values than this less than once in 10^13 draws. */
    private static final int FEWEST_DISTINCT_BYTES = 7;

    private final Cipher encrypting;
    private final List<Cipher> decrypting = new ArrayList<>();
    private final Map<String, Long> checks = new ConcurrentHashMap<>();

    public PublicIdCipher(List<String> keys) {
        if (keys.isEmpty() || keys.size() > MOST_KEYS) {
            throw new SettingException(
                    "snowflake.public-id.keys has " + keys.size() + " keys.",
                    "Give 1 to " + MOST_KEYS + ". " + MAKE_A_KEY);
        }
        encrypting = cipher(Cipher.ENCRYPT_MODE, keys, 0);
        for (int i = 0; i < keys.size(); i++) {
            decrypting.add(cipher(Cipher.DECRYPT_MODE, keys, i));
        }
    }

    public static String requirePrefix(String prefix) {
        if (!prefix.matches("[a-z0-9]{1,16}")) {
            throw new SettingException(
                    Messages.quote(prefix) + " is not a prefix of a public ID.",
                    "Use 1 to 16 of a-z and 0-9, with no underscore.");
        }
        return prefix;
    }

    @Override
    public String encode(String prefix, long id) {
        if (id < 0) {
            throw new IllegalArgumentException(Messages.of("A negative number has no public ID.", "Give an ID."));
        }
        ByteBuffer block = run(
                encrypting,
                ByteBuffer.allocate(16).putLong(id).putLong(check(prefix)).array());
        char[] text = new char[WIDTH];
        for (int place = WIDTH - 1; place >= 0; place--) {
            long remainder = 0;
            for (int at = 0; at < 16; at += 4) {
                long part = remainder << 32 | Integer.toUnsignedLong(block.getInt(at));
                block.putInt(at, (int) (part / 62));
                remainder = part % 62;
            }
            text[place] = DIGITS.charAt((int) remainder);
        }
        return prefix + "_" + new String(text);
    }

    @Override
    public long decode(String prefix, CharSequence text) {
        long check = check(prefix);
        int start = prefix.length() + 1;
        if (text.length() != start + WIDTH || !text.toString().startsWith(prefix + "_")) {
            throw refusal(prefix);
        }
        ByteBuffer block = ByteBuffer.allocate(16);
        for (int place = start; place < text.length(); place++) {
            long carry = DIGITS.indexOf(text.charAt(place));
            for (int at = 12; at >= 0 && carry >= 0; at -= 4) {
                carry += Integer.toUnsignedLong(block.getInt(at)) * 62;
                block.putInt(at, (int) carry);
                carry >>>= 32;
            }
            // A number of 2^128 or more would be a second text for one ID.
            if (carry != 0) {
                throw refusal(prefix);
            }
        }
        for (Cipher cipher : decrypting) {
            ByteBuffer plain = run(cipher, block.array());
            if (plain.getLong(8) == check && plain.getLong(0) >= 0) {
                return plain.getLong(0);
            }
        }
        throw refusal(prefix);
    }

    /** It is the same for every cause and leaves the text out, so that it gives nothing away. */
    private static IllegalArgumentException refusal(String prefix) {
        return new IllegalArgumentException(Messages.of(
                "The text is not a public ID of the kind " + prefix + ".", "Give it exactly as it was issued."));
    }

    private long check(String prefix) {
        Long known = checks.get(prefix);
        if (known == null) {
            known = Hashes.of(requirePrefix(prefix));
            if (checks.size() < MOST_REMEMBERED_PREFIXES) {
                checks.put(prefix, known);
            }
        }
        return known;
    }

    private static ByteBuffer run(Cipher cipher, byte[] block) {
        // A cipher is not for two threads at once, and one block takes nanoseconds.
        synchronized (cipher) {
            return ByteBuffer.wrap(cipher.update(block));
        }
    }

    /** ECB is the plain block cipher, which is right here because there is exactly one block. */
    @SuppressWarnings("InsecureCryptoUsage")
    private static Cipher cipher(int mode, List<String> keys, int index) {
        try {
            Cipher cipher = Cipher.getInstance("AES/ECB/NoPadding");
            cipher.init(mode, new SecretKeySpec(bytesOf(keys.get(index), index), "AES"));
            return cipher;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM lacks AES, which every Java platform must have.", e);
        }
    }

    private static byte[] bytesOf(String key, int index) {
        byte[] bytes;
        try {
            bytes = Base64.getDecoder().decode(key.strip());
        } catch (IllegalArgumentException quotesTheKey) {
            throw badKey(index, key.contains("${") ? "is an unresolved placeholder" : "is not Base64");
        }
        if (bytes.length != 16 && bytes.length != 32) {
            throw badKey(index, "has " + bytes.length + " bytes, not 16 or 32");
        }
        if (IntStream.range(0, bytes.length).map(i -> bytes[i]).distinct().count() < FEWEST_DISTINCT_BYTES) {
            throw badKey(index, "is too regular to be random");
        }
        return bytes;
    }

    private static SettingException badKey(int index, String problem) {
        return new SettingException("snowflake.public-id.keys[" + index + "] " + problem + ".", MAKE_A_KEY);
    }
}

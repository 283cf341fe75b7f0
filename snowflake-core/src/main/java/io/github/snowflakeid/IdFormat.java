package io.github.snowflakeid;

import io.github.snowflakeid.internal.Messages;

/** Text forms of an ID. {@link #BASE32} and {@link #BASE62} have a fixed width and sort as the numbers do. */
public enum IdFormat {

    /** The number in up to 19 digits. */
    DECIMAL("0123456789", 19),

    /** Crockford's base 32, 13 characters. Parsing ignores case and hyphens, and reads I and L as 1, and O as 0. */
    BASE32("0123456789ABCDEFGHJKMNPQRSTVWXYZ", 13),

    /** {@code 0-9A-Za-z}, 11 characters. Case matters, so keep it out of case-insensitive columns. */
    BASE62("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz", 11);

    private final String digits;
    private final int width;

    IdFormat(String digits, int width) {
        this.digits = digits;
        this.width = width;
    }

    /**
     * Writes an ID as text.
     *
     * @param id the ID
     * @return its text
     * @throws IllegalArgumentException if it is negative
     */
    public String format(long id) {
        IdLayout.requireNotNegative(id);
        if (this == DECIMAL) {
            return Long.toString(id);
        }
        char[] text = new char[width];
        long rest = id;
        for (int i = width - 1; i >= 0; i--) {
            text[i] = digits.charAt((int) (rest % digits.length()));
            rest /= digits.length();
        }
        return new String(text);
    }

    /**
     * Reads an ID from text.
     *
     * @param text what {@link #format} wrote
     * @return the ID
     * @throws IllegalArgumentException if the text is not in this format, or encodes 2^63 or more
     */
    public long parse(CharSequence text) {
        boolean mayHaveHyphens = this == BASE32 && text.length() > width && text.length() <= 4 * width;
        return parseDigits(mayHaveHyphens ? text.toString().replace("-", "") : text);
    }

    private long parseDigits(CharSequence text) {
        if (text.isEmpty() || text.length() > width || (this != DECIMAL && text.length() < width)) {
            throw refusal(text, "it has " + text.length() + " characters");
        }
        long id = 0;
        for (int i = 0; i < text.length(); i++) {
            int digit = digits.indexOf(this == BASE32 ? crockford(text.charAt(i)) : text.charAt(i));
            if (digit < 0) {
                throw refusal(text, "character " + (i + 1) + " is not one of its digits");
            }
            if (id > (Long.MAX_VALUE - digit) / digits.length()) {
                throw refusal(text, "it encodes 2^63 or more");
            }
            id = id * digits.length() + digit;
        }
        return id;
    }

    private static char crockford(char typed) {
        char upper = typed >= 'a' && typed <= 'z' ? Character.toUpperCase(typed) : typed;
        return switch (upper) {
            case 'I', 'L' -> '1';
            case 'O' -> '0';
            default -> upper;
        };
    }

    private IllegalArgumentException refusal(CharSequence text, String reason) {
        return new IllegalArgumentException(Messages.of(
                Messages.quote(text) + " is not a " + name() + " ID: " + reason + ".",
                "Give " + (this == DECIMAL ? "up to " : "") + width + " characters out of " + digits + ", at most "
                        + format(Long.MAX_VALUE) + "."));
    }
}

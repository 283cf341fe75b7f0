package io.github.snowflakeid.internal;

/** What all stored formats share: each value starts with a name, a slash and a version. */
public final class Formats {

    /** The name of a mark, in a file and in a shared store. */
    public static final String MARK = "snowflake-mark/";

    /** The highest mark that is read: above the end of every layout, and low enough to add durations to. */
    public static final long HIGHEST_MARK = 3L << 61;

    /** The key of a node's mark in a shared store starts with this. */
    public static final String MARKS = "marks/";

    private Formats() {}

    /** Whether a stored value starts with this name and a version above 1. */
    public static boolean isNewer(String text, String name) {
        int end = text.indexOf(' ');
        return text.startsWith(name)
                && end > name.length()
                && end < name.length() + 4
                && text.substring(name.length(), end).matches("[2-9]|[1-9][0-9]+");
    }

    public static SettingException newer(String where, String text) {
        return new SettingException(
                where + " holds " + Messages.quote(text) + ", a newer format than this release can read.",
                "Upgrade this application's snowflake-spring-boot-starter.");
    }
}

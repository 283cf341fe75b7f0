package io.github.snowflakeid.internal;

/** The one form of our error messages: what happened, then what to do. */
public final class Messages {

    private static final int LONGEST_QUOTE = 200;
    private static final int MOST_CAUSES = 8;

    private Messages() {}

    /** Joins a problem and its remedy into a message. */
    public static String of(String problem, String fix) {
        return problem + " Fix: " + fix;
    }

    /** Quotes foreign text so that it can neither flood a log nor forge a line in it. */
    public static String quote(Object value) {
        String text = value.toString();
        return "'" + oneLine(text.substring(0, Math.min(text.length(), LONGEST_QUOTE)))
                + (text.length() > LONGEST_QUOTE ? "...'" : "'");
    }

    /** The messages of a failure and its causes, on one line. */
    public static String causes(Throwable failure) {
        StringBuilder text = new StringBuilder();
        for (Throwable cause : Causes.of(failure).limit(MOST_CAUSES).toList()) {
            String message = cause.getMessage() != null
                    ? cause.getMessage()
                    : cause.getClass().getSimpleName();
            if (text.indexOf(message) < 0) {
                text.append(text.isEmpty() ? "" : ": ").append(message);
            }
        }
        return oneLine(text.toString());
    }

    private static String oneLine(String text) {
        StringBuilder line = new StringBuilder(text);
        for (int i = 0; i < line.length(); i++) {
            if (Character.isISOControl(line.charAt(i))) {
                line.setCharAt(i, ' ');
            }
        }
        return line.toString();
    }
}

package io.github.snowflakeid.worker.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.snowflakeid.internal.SettingException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.regex.Pattern;
import org.apache.zookeeper.common.PathUtils;

/** The names of our znodes. They are stored, so they must never change. */
final class ZnodeNames {

    /** No escaped namespace has this name. */
    static final String CLOCK = "%clock";

    private static final Pattern ESCAPED = Pattern.compile("(?:[\\w*+-]|%[0-9A-F]{2})++");

    private ZnodeNames() {}

    /** Dots are escaped too, because {@code .} and {@code ..} are legal namespaces and illegal names. */
    static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace(".", "%2E");
    }

    static boolean isEscaped(String name) {
        return ESCAPED.matcher(name).matches();
    }

    static String unescape(String name) {
        return URLDecoder.decode(name, UTF_8);
    }

    static String root(String root) {
        SettingException refusal = new SettingException(
                "zookeeper.root",
                root,
                "not a path for our znodes.",
                "Use one such as /snowflake, with no / at its end.");
        try {
            PathUtils.validatePath(root);
        } catch (IllegalArgumentException e) {
            throw refusal.because(e);
        }
        if (root.equals("/")) {
            throw refusal;
        }
        return root;
    }
}

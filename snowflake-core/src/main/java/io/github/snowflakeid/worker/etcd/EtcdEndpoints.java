package io.github.snowflakeid.worker.etcd;

import io.github.snowflakeid.internal.SettingException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Endpoints as people type them, reduced to {@code host:port} and whether they speak TLS. */
record EtcdEndpoints(List<String> addresses, boolean tls) {

    private static final String KEY = "etcd.endpoints";
    private static final String FORM = "Write each as host, host:port, http://host:port or https://host:port.";
    private static final Pattern ENDPOINT = Pattern.compile(
            "(?:(https?)://)?([a-z0-9_][a-z0-9_.-]{0,252}|\\[[0-9a-f.]{0,4}:[0-9a-f:.]{1,44}])(?::([0-9]{1,5}))?/?");
    private static final Pattern LONE_NAME =
            Pattern.compile("(?:[a-z0-9]+(?:-+[a-z0-9]+)*\\.)*[a-z][a-z0-9]*(?:-+[a-z0-9]+)*\\.?:[0-9]+");

    /** With {@code tlsByDefault}, an endpoint without a scheme speaks TLS and a plaintext one is refused. */
    static EtcdEndpoints parse(List<String> typed, boolean tlsByDefault) {
        Set<String> addresses = new LinkedHashSet<>();
        Set<String> schemes = new HashSet<>(tlsByDefault ? Set.of("https") : Set.of());
        String all = String.join(",", typed);
        if (all.contains("@")) {
            // Not quoted: it may hold a password.
            throw new SettingException(
                    "snowflake.etcd.endpoints holds credentials.",
                    "Move them to snowflake.etcd.username and snowflake.etcd.password.");
        }
        for (String part : all.split(",", -1)) {
            if (part.isBlank()) {
                continue;
            }
            Matcher endpoint = ENDPOINT.matcher(part.strip().toLowerCase(Locale.ROOT));
            if (!endpoint.matches()) {
                throw new SettingException(KEY, part, "not an endpoint.", FORM);
            }
            int port = endpoint.group(3) == null ? 2379 : Integer.parseInt(endpoint.group(3));
            if (port < 1 || port > 65535) {
                throw new SettingException(KEY, part, "no such port.", "Use a port from 1 to 65535.");
            }
            addresses.add(endpoint.group(2) + ":" + port);
            if (endpoint.group(1) != null) {
                schemes.add(endpoint.group(1));
            }
        }
        if (addresses.isEmpty()) {
            throw new SettingException("snowflake.etcd.endpoints is not set.", "List etcd's members. " + FORM);
        }
        if (schemes.size() > 1) {
            throw new SettingException(
                    KEY,
                    all,
                    "http:// is mixed with https:// or with snowflake.etcd.ssl.bundle.",
                    "Use TLS for all endpoints or for none.");
        }
        return new EtcdEndpoints(List.copyOf(addresses), schemes.contains("https"));
    }

    /**
     * A lone name may stand for all members, and gRPC's resolver finds every address of it. Otherwise this is jetcd's
     * own form, which takes one address of each name, but accepts an underscore.
     */
    String target() {
        boolean loneName =
                addresses.size() == 1 && LONE_NAME.matcher(addresses.get(0)).matches();
        return (loneName ? "dns:///" : "ip:///")
                + String.join(",", addresses).replace("[", "%5B").replace("]", "%5D");
    }

    @Override
    public String toString() {
        String scheme = tls ? "https://" : "http://";
        return scheme + String.join("," + scheme, addresses);
    }
}

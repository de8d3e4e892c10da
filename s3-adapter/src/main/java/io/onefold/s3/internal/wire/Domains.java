package io.onefold.s3.internal.wire;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** The host names under which a server takes a bucket's name from the Host header. */
public final class Domains {
    public static final Domains NONE = new Domains(List.of());

    private final List<String> longestFirst;

    public Domains(Collection<String> names) {
        longestFirst = names.stream()
                .map(Domains::normalised)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    /** The bucket that a Host header names, or an empty string if it leaves that to the path. */
    String bucketIn(String host) {
        int colon = host.lastIndexOf(':');
        String name = normalised(colon < 0 ? host : host.substring(0, colon));
        for (String domain : longestFirst) {
            if (name.equals(domain)) {
                return "";
            }
            if (name.endsWith("." + domain)) {
                return name.substring(0, name.length() - domain.length() - 1);
            }
        }
        return "";
    }

    private static String normalised(String name) {
        return (name.endsWith(".") ? name.substring(0, name.length() - 1) : name).toLowerCase(Locale.ROOT);
    }
}

package io.onefold.s3.internal.calls;

import io.onefold.s3.internal.body.ChecksumNames;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The headers that change what a call means. A call must act on such a header or refuse it; all others are harmless. */
final class GuardedHeaders {
    /** Each name with the values, in lower case, that ask only for what happens anyway. */
    private static final Map<String, Set<String>> NAMES = Map.ofEntries(
            Map.entry("x-amz-acl", Set.of("", "private", "bucket-owner-read", "bucket-owner-full-control")),
            Map.entry("x-amz-storage-class", Set.of("", "standard")),
            Map.entry("x-amz-tagging", Set.of("")),
            Map.entry("x-amz-object-ownership", Set.of()),
            Map.entry("x-amz-bucket-object-lock-enabled", Set.of("false")),
            Map.entry("x-amz-bucket-namespace", Set.of("global")),
            Map.entry("x-amz-website-redirect-location", Set.of("")),
            Map.entry("x-amz-write-offset-bytes", Set.of()),
            Map.entry("x-amz-mfa", Set.of()));

    private static final List<String> PREFIXES = List.of(
            "x-amz-grant-",
            "x-amz-server-side-encryption",
            "x-amz-object-lock-",
            "x-amz-copy-source",
            "x-amz-rename-source",
            "x-amz-if-");

    /** A read that ignores these does no harm, but a write would. */
    private static final Set<String> ON_WRITES =
            Set.of("if-match", "if-none-match", "if-unmodified-since", "content-range");

    private static final String CHECKSUM_PREFIX = "x-amz-checksum-";
    private static final Set<String> CHECKSUM_SETTINGS =
            Set.of("x-amz-checksum-algorithm", "x-amz-checksum-mode", "x-amz-checksum-type");

    private GuardedHeaders() {}

    static boolean changesMeaning(String name, String value, String method) {
        if (!name.startsWith("x-amz-")) {
            return ON_WRITES.contains(name) && !method.equals("GET") && !method.equals("HEAD");
        }
        Set<String> harmless = NAMES.get(name);
        if (harmless != null) {
            return !harmless.contains(value.toLowerCase(Locale.ROOT));
        }
        if (name.startsWith(CHECKSUM_PREFIX)) {
            return !CHECKSUM_SETTINGS.contains(name)
                    && ChecksumNames.ofHeader(name).isEmpty();
        }
        for (String prefix : PREFIXES) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** Whether this is the name of a guarded header that cannot be moved into the query. */
    static boolean isGuarded(String name) {
        return ON_WRITES.contains(name);
    }
}

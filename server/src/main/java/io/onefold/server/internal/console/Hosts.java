package io.onefold.server.internal.console;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The hosts under which the console answers. A stranger's name can be made to resolve to this machine, and the stranger's page
 * would then share the console's origin. An address cannot.
 */
public final class Hosts {
    private static final Pattern AUTHORITY = Pattern.compile("(\\[[0-9a-f:.]+]|[\\w.-]+?)\\.?(:[0-9]{1,5})?");
    private static final Pattern ADDRESS = Pattern.compile("\\[.*|[0-9]{1,3}(\\.[0-9]{1,3}){3}");

    private final Set<String> names = new HashSet<>(Set.of("localhost"));

    public Hosts(List<String> given) {
        given.forEach(name -> names.add(name.toLowerCase(Locale.ROOT).replaceFirst("\\.$", "")));
    }

    /** {@code authority} is a request's Host header. Its port may be any, as behind a tunnel. */
    public boolean admit(String authority) {
        Matcher parts = AUTHORITY.matcher(authority.toLowerCase(Locale.ROOT));
        return parts.matches()
                && (names.contains(parts.group(1))
                        || ADDRESS.matcher(parts.group(1)).matches());
    }
}

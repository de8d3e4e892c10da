package io.onefold.server.internal.cli;

import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads a {@code HOST:PORT} argument. */
final class Addresses {
    private static final Pattern ADDRESS = Pattern.compile("(\\[.+]|[^:]+):(\\d{1,5})");
    private static final int MAX_PORT = 65_535;

    private Addresses() {}

    static InetSocketAddress parse(String text) {
        Matcher parts = ADDRESS.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > MAX_PORT) {
            throw new TypeConversionException("'" + text + "' is not HOST:PORT, such as 127.0.0.1:9000 or [::1]:9000");
        }
        InetSocketAddress address = new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2)));
        if (address.isUnresolved()) {
            throw new TypeConversionException(
                    "the host '" + parts.group(1) + "' is unknown; give one of this machine's addresses");
        }
        return address;
    }
}

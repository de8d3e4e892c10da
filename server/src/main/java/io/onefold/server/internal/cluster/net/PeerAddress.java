package io.onefold.server.internal.cluster.net;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.regex.Pattern;

/** Where a node listens, in one spelling: names in lower case, IPv6 shortened as in RFC 5952. Nothing is looked up. */
public record PeerAddress(String host, int port) {
    private static final Pattern NAME = Pattern.compile("[a-z0-9_]([a-z0-9_.-]{0,251}[a-z0-9_.])?");
    private static final Pattern NUMERIC = Pattern.compile("[0-9.]+");
    private static final Pattern LEADING_ZERO = Pattern.compile("(^|\\.)0[0-9]");
    private static final Pattern PORT = Pattern.compile("[0-9]{1,5}");
    private static final int MAX_PORT = 65_535;

    public PeerAddress {
        host = normalised(host);
        if (port < 0 || port > MAX_PORT) {
            throw new IllegalArgumentException("the port must be a number from 0 to " + MAX_PORT);
        }
    }

    /** Reads HOST:PORT, or throws an {@link IllegalArgumentException} with a message for whoever typed it. */
    public static PeerAddress parse(String text) {
        try {
            return split(text.strip());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("'" + text.strip() + "' is not a node's address: " + e.getMessage(), e);
        }
    }

    private static PeerAddress split(String text) {
        if (text.contains("/")) {
            throw new IllegalArgumentException("write HOST:PORT, with no scheme or path");
        }
        int colon = text.lastIndexOf(':');
        if (colon <= 0 || text.endsWith("]")) {
            throw new IllegalArgumentException("write HOST:PORT, such as 10.0.0.1:7000");
        }
        String host = text.substring(0, colon);
        String port = text.substring(colon + 1);
        boolean bracketed = host.startsWith("[") && host.endsWith("]");
        if (bracketed != host.contains(":")) {
            throw new IllegalArgumentException("an IPv6 address, and nothing else, goes in brackets, as in [::1]:7000");
        }
        return new PeerAddress(
                bracketed ? host.substring(1, host.length() - 1) : host,
                PORT.matcher(port).matches() ? Integer.parseInt(port) : -1);
    }

    private static String normalised(String host) {
        if (host.contains(":")) {
            if (!NetUtil.isValidIpV6Address(host) || host.startsWith("[")) {
                throw new IllegalArgumentException("'" + host + "' is no IPv6 address");
            }
            int zone = host.contains("%") ? host.indexOf('%') : host.length();
            return NetUtil.bytesToIpAddress(NetUtil.createByteArrayFromIpAddressString(host.substring(0, zone)))
                    + host.substring(zone);
        }
        String name = host.toLowerCase(Locale.ROOT);
        // Some resolvers read a leading zero as octal.
        boolean valid = NUMERIC.matcher(name).matches()
                ? NetUtil.isValidIpV4Address(name)
                        && !LEADING_ZERO.matcher(name).find()
                : NAME.matcher(name).matches() && !name.contains("..");
        if (!valid) {
            throw new IllegalArgumentException("'" + host + "' is neither a host name nor an IP address");
        }
        return name;
    }

    /** Whether this stands for all of a machine's addresses, so that no other node could call it. */
    public boolean isWildcard() {
        return host.equals("0.0.0.0") || host.equals("::");
    }

    InetSocketAddress resolve() throws UnknownHostException {
        return new InetSocketAddress(InetAddress.getByName(host), port);
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}

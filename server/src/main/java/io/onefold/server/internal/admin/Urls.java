package io.onefold.server.internal.admin;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;

/** Makes URLs of the addresses that listeners are bound to. */
public final class Urls {
    private Urls() {}

    public static URI of(InetSocketAddress address) {
        return of("http", address);
    }

    public static URI of(String scheme, InetSocketAddress address) {
        try {
            return new URI(scheme, null, address.getAddress().getHostAddress(), address.getPort(), null, null, null);
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** Like {@link #of(InetSocketAddress)}, but a listener on all addresses is reached through loopback. */
    static URI fromThisMachine(InetSocketAddress address) {
        return of(
                address.getAddress().isAnyLocalAddress()
                        ? new InetSocketAddress(InetAddress.getLoopbackAddress(), address.getPort())
                        : address);
    }
}

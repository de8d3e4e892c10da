package io.onefold.server.internal.cluster.net;

import io.onefold.server.internal.cluster.net.Network.Service;
import java.io.IOException;

/**
 * Requests that share a connection and a budget. A handler's own calls go in a lane that comes strictly after the one it
 * serves: a service with a lower code at the same depth, or else the next depth. So no lane ever waits for itself.
 */
record Lane(Service service, int depth) {
    static final int MAX_DEPTH = 7;

    Lane nested(Service next) {
        return new Lane(next, next.code < service.code ? depth : depth + 1);
    }

    static Lane decode(int code, int depth) throws IOException {
        for (Service service : Service.values()) {
            if (service.code == code && depth <= MAX_DEPTH) {
                return new Lane(service, depth);
            }
        }
        throw new IOException("there is no service " + code + " at depth " + depth);
    }
}

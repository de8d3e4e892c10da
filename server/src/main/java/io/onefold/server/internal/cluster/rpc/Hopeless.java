package io.onefold.server.internal.cluster.rpc;

import io.onefold.core.StoreUnavailableException;

/** Marks a failure that no repetition under the same map can cure. */
public final class Hopeless extends Exception {
    private Hopeless() {
        super("too many nodes are down", null, false, false);
    }

    public static StoreUnavailableException because(String message) {
        return new StoreUnavailableException(message, new Hopeless());
    }

    public static boolean is(StoreUnavailableException failure) {
        return failure.getCause() instanceof Hopeless;
    }
}

package io.onefold.server.internal.cluster.net;

import java.io.IOException;
import java.util.Optional;

/** The cause of a failed call when the node was reached but does not belong with this one. Trying again will not help. */
public final class PeerRefusedException extends IOException {
    public enum Reason {
        WRONG_SECRET,
        OTHER_VERSION
    }

    private final Reason reason;

    PeerRefusedException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }

    /** The refusal among a failure and its causes. */
    public static Optional<PeerRefusedException> behind(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof PeerRefusedException refusal) {
                return Optional.of(refusal);
            }
        }
        return Optional.empty();
    }
}

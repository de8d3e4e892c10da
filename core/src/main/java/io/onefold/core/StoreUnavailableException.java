package io.onefold.core;

/**
 * Too much of a cluster cannot be reached at the moment. A write that fails so may or may not have taken effect; either
 * way it is whole or absent, and trying again is safe.
 */
public final class StoreUnavailableException extends OnefoldException {
    /** With a message for the user. */
    public StoreUnavailableException(String message) {
        super(message);
    }

    /** With a message for the user, and the failure behind it. */
    public StoreUnavailableException(String message, Throwable cause) {
        super(message, cause);
    }
}

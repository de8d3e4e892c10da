package io.onefold.core;

/** The disk has no room for the write. What was stored before is unharmed. */
public final class StoreFullException extends OnefoldException {
    /** With a message for the user. */
    public StoreFullException(String message) {
        super(message);
    }

    /** With a message for the user, and the failure behind it. */
    public StoreFullException(String message, Throwable cause) {
        super(message, cause);
    }
}

package io.onefold.core;

/** The disk has no room for the write. What was stored before is unharmed. */
public final class StoreFullException extends OnefoldException {
    public StoreFullException(String message) {
        super(message);
    }

    public StoreFullException(String message, Throwable cause) {
        super(message, cause);
    }
}

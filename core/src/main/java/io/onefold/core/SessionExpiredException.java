package io.onefold.core;

/** A collection stopped waiting for the session, so what it had only looked at may be gone. Try again in a new one. */
public final class SessionExpiredException extends OnefoldException {
    /** With a message for the user. */
    public SessionExpiredException(String message) {
        super(message);
    }
}

package io.onefold.core;

/** Stored bytes are missing, or are not the ones that were written. */
public final class CorruptDataException extends OnefoldException {
    /** With a message for the user. */
    public CorruptDataException(String message) {
        super(message);
    }

    /** With a message for the user, and the failure behind it. */
    public CorruptDataException(String message, Throwable cause) {
        super(message, cause);
    }
}

package io.onefold.core;

/** Stored bytes are missing, or are not the ones that were written. */
public final class CorruptDataException extends OnefoldException {
    public CorruptDataException(String message) {
        super(message);
    }

    public CorruptDataException(String message, Throwable cause) {
        super(message, cause);
    }
}

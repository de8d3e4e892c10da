package io.onefold.core;

/** A newer release wrote this data, in a format or with a feature that this one does not know. */
public final class FormatTooNewException extends OnefoldException {
    /** With a message for the user. */
    public FormatTooNewException(String message) {
        super(message);
    }
}

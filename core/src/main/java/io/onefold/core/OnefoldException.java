package io.onefold.core;

import java.io.IOException;

/** A failure that Onefold can name. Its message gives the cause and, where there is one, the remedy. */
public class OnefoldException extends IOException {
    /** With a message for the user. */
    public OnefoldException(String message) {
        super(message);
    }

    /** With a message for the user, and the failure behind it. */
    public OnefoldException(String message, Throwable cause) {
        super(message, cause);
    }
}

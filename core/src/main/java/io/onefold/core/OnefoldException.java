package io.onefold.core;

import java.io.IOException;

/** A failure that Onefold can name. Its message gives the cause and, where there is one, the remedy. */
public class OnefoldException extends IOException {
    public OnefoldException(String message) {
        super(message);
    }

    public OnefoldException(String message, Throwable cause) {
        super(message, cause);
    }
}

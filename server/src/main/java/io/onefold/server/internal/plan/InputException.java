package io.onefold.server.internal.plan;

import java.io.IOException;

/** A file that a person wrote is wrong. The message names the file, the place in it, and the remedy. */
final class InputException extends IOException {
    InputException(String message) {
        super(message);
    }
}

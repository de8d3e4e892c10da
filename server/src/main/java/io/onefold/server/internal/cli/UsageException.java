package io.onefold.server.internal.cli;

/** The arguments make no sense together. The message says what to type instead. */
final class UsageException extends RuntimeException {
    UsageException(String message) {
        super(message);
    }
}

package io.onefold.server.internal.text;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Says what went wrong, and what to do about it, in one line. */
public final class Failures {
    private Failures() {}

    public static String describe(Throwable failure) {
        return switch (failure) {
            case UncheckedIOException e -> describe(requireNonNull(e.getCause()));
            case NoSuchFileException e -> e.getFile() + ": no such file or folder";
            case AccessDeniedException e -> e.getFile() + ": permission denied; check its owner and mode";
            case NotDirectoryException e -> e.getFile() + ": not a folder";
            case FileAlreadyExistsException e -> e.getFile() + ": a file of that name is in the way";
            case IOException e -> withRemedy(requireNonNullElse(e.getMessage(), e.toString()));
            case OutOfMemoryError e -> "out of memory (" + e.getMessage() + "); allow more, as with JAVA_OPTS=-Xmx1g";
            default -> "internal error: " + failure + "; ONEFOLD_LOG=debug shows where";
        };
    }

    private static String withRemedy(String message) {
        if (message.endsWith("No space left on device")) {
            return message + "; free some space and try again";
        }
        return message.endsWith("Too many open files") ? message + "; raise the limit with ulimit -n" : message;
    }
}

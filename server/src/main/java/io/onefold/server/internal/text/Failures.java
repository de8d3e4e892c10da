package io.onefold.server.internal.text;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.regex.Pattern;

/** Says what went wrong, and what to do about it, in one line. */
public final class Failures {
    /** The library gives exact sizes, which a program may want and a person does not. */
    private static final Pattern BYTES = Pattern.compile("(\\d{1,18}) bytes");

    private Failures() {}

    public static String describe(Throwable failure) {
        return switch (failure) {
            case UncheckedIOException e -> describe(requireNonNull(e.getCause()));
            case NoSuchFileException e -> e.getFile() + ": no such file or folder";
            case AccessDeniedException e -> e.getFile() + ": permission denied; check its owner and mode";
            case NotDirectoryException e -> e.getFile() + ": not a folder";
            case FileAlreadyExistsException e -> e.getFile() + ": a file of that name is in the way";
            case ObjectStoreException e
            when e.reason() == Reason.QUOTA_EXCEEDED ->
                BYTES.matcher(String.valueOf(e.getMessage()))
                        .replaceAll(size -> Text.size(Long.parseLong(size.group(1))));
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

package io.onefold.server.internal.transfer;

import io.onefold.core.OnefoldException;
import io.onefold.server.internal.text.Failures;
import java.io.IOException;
import java.nio.file.FileSystemException;

/** One file cannot be stored. The store is not at fault, so the other files still can. */
final class SourceException extends OnefoldException {
    SourceException(String message) {
        super(message);
    }

    SourceException(Object source, IOException cause) {
        super((cause instanceof FileSystemException ? "" : source + ": ") + Failures.describe(cause), cause);
    }
}

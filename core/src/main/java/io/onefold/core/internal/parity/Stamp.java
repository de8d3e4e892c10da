package io.onefold.core.internal.parity;

import io.onefold.core.OnefoldException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What tells an edit from damage: a file's size and its time of modification. */
record Stamp(long sizeBytes, Instant modified) {
    /** Null if there is no such file. */
    static @Nullable Stamp of(Path file) throws IOException {
        BasicFileAttributes attributes;
        try {
            attributes = Files.readAttributes(file, BasicFileAttributes.class);
        } catch (NoSuchFileException e) {
            return null;
        }
        if (!attributes.isRegularFile()) {
            throw new OnefoldException(
                    file + (attributes.isDirectory() ? " is a folder, not a plain file" : " is not a plain file"));
        }
        return new Stamp(attributes.size(), attributes.lastModifiedTime().toInstant());
    }

    /** Refuses to go on with a file that is no longer as it was seen. */
    static void requireStill(@Nullable Stamp seen, Path file) throws IOException {
        if (!Objects.equals(seen, of(file))) {
            throw changed(file);
        }
    }

    static OnefoldException changed(Path file) {
        return new OnefoldException(file + " changed while it was being read; stop what writes to it, and try again");
    }
}

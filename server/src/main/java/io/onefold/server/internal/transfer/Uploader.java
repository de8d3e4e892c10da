package io.onefold.server.internal.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.objects.Limits;
import io.onefold.server.internal.storage.GuardedInput;
import io.onefold.server.internal.storage.ObjectSummary;
import io.onefold.server.internal.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.Map;

/** Stores single files and streams in a bucket. */
public final class Uploader {
    private final Storage storage;
    private final String bucket;
    private final Tally tally;

    public Uploader(Storage storage, String bucket, Tally tally) {
        this.storage = storage;
        this.bucket = bucket;
        this.tally = tally;
    }

    /** Stores the rest of a stream, which messages call {@code name}. */
    public void putStream(InputStream source, String name, String key) throws IOException {
        put(source, name, key, Map.of());
    }

    /** Stores a regular file with its time and mode. */
    public void putFile(Path file, PosixFileAttributes before, String key) throws IOException {
        try (InputStream source = open(file)) {
            ObjectSummary stored =
                    put(source, file, key, FileMetadata.of(before).toMap());
            if (stored.sizeBytes() != before.size()
                    || file.toFile().lastModified() != before.lastModifiedTime().toMillis()) {
                tally.warn(file + " changed while it was read, so its copy may mix old and new content");
            }
        }
    }

    /** Stores a symbolic link or an empty folder, which {@code content} and the mode describe. */
    void putMarker(Path file, PosixFileAttributes attributes, String key, String content) throws IOException {
        put(
                new ByteArrayInputStream(content.getBytes(UTF_8)),
                file,
                key,
                FileMetadata.of(attributes).toMap());
    }

    private static InputStream open(Path file) throws SourceException {
        try {
            return Files.newInputStream(file);
        } catch (IOException e) {
            throw new SourceException(file, e);
        }
    }

    private ObjectSummary put(InputStream source, Object name, String key, Map<String, String> metadata)
            throws IOException {
        if (key.getBytes(UTF_8).length > Limits.MAX_KEY_BYTES) {
            throw new SourceException(name + ": its key would be longer than " + Limits.MAX_KEY_BYTES
                    + " bytes; shorten the name or the prefix");
        }
        InputStream counted =
                new GuardedInput(source, e -> e instanceof InterruptedIOException ? e : new SourceException(name, e)) {
                    @Override
                    public int read(byte[] buffer, int offset, int length) throws IOException {
                        int count = super.read(buffer, offset, length);
                        tally.moved(Math.max(count, 0));
                        return count;
                    }
                };
        ObjectSummary stored = storage.put(bucket, key, counted, metadata);
        tally.done(stored.sizeBytes());
        return stored;
    }
}

package io.onefold.core;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;

/**
 * A deduplicating store of named streams. It is safe for many threads, and one process holds it at a time.
 *
 * <pre>{@code
 * try (Onefold store = Onefold.builder(Path.of("backups")).open()) {
 *     store.put("monday", Path.of("db.sqlite"));
 *     try (InputStream in = store.get("monday")) {
 *         Files.copy(in, Path.of("restored.sqlite"));
 *     }
 * }
 * }</pre>
 *
 * <p>A write that has returned is on disk, and one that has not is whole or absent. A read returns the bytes that were
 * written or throws {@link CorruptDataException}. A name is any text of 1 to 1,024 bytes in UTF-8. Only Onefold
 * implements this interface.
 */
public interface Onefold extends AutoCloseable {

    /** Starts to configure the store in {@code directory}. */
    static OnefoldBuilder builder(Path directory) {
        return builder(List.of(directory));
    }

    /** Starts to configure the store that is {@linkplain OnefoldBuilder#erasure coded} over these folders, in any order. */
    static OnefoldBuilder builder(List<Path> directories) {
        return new OnefoldBuilder(directories);
    }

    /**
     * Stores the rest of {@code source}, which stays open, in place of whatever had that name.
     *
     * @return the number of bytes stored
     */
    long put(String name, InputStream source) throws IOException;

    /** Like {@link #put(String, InputStream)}, for a blocking channel. */
    default long put(String name, ReadableByteChannel source) throws IOException {
        return put(name, Channels.newInputStream(source));
    }

    /** Like {@link #put(String, InputStream)}, for a file. */
    default long put(String name, Path file) throws IOException {
        try (InputStream source = Files.newInputStream(file)) {
            return put(name, source);
        }
    }

    /**
     * Opens what is stored under {@code name} now; later writes do not change what it reads.
     *
     * @throws NoSuchBlobException if nothing has that name
     */
    default BlobInput get(String name) throws IOException {
        return get(name, 0, Long.MAX_VALUE);
    }

    /** Like {@link #get(String)}, for the bytes from {@code offset} on, and at most {@code length} of them. */
    BlobInput get(String name, long offset, long length) throws IOException;

    /** The size in bytes of what is stored under {@code name}, if anything is. */
    OptionalLong size(String name) throws IOException;

    /** Removes a name, and returns whether it was there. */
    boolean delete(String name) throws IOException;

    /** Up to {@code limit} names that start with {@code prefix} and come after {@code after}, in UTF-8 order. */
    List<String> list(String prefix, String after, int limit) throws IOException;

    /** Starts a unit of work on blobs, blocks and roots. This is cheap; close it when the work is done. */
    Session session();

    /** How much the store holds. */
    StoreStats stats() throws IOException;

    /** What the store would survive now. */
    Protection protection();

    /** Collection, verification and repair. The store does none of these unless it is asked to. */
    Maintenance maintenance();

    /** Lets go of the store. Work that is not committed is dropped, and closing again does nothing. */
    @Override
    void close() throws IOException;
}

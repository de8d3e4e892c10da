package io.onefold.core.internal.device;

import io.onefold.core.StoreLockedException;
import io.onefold.core.internal.format.Bytes;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.NoSuchFileException;
import java.util.List;

/** A folder of files, named by relative paths. Nothing is durable until its file and its directory are synced. */
public interface Device {

    /** The file that {@link #lock} may leave behind. */
    String LOCK_FILE = "lock";

    /**
     * Creates the folder if it is missing, and holds it for this process.
     *
     * @throws StoreLockedException if it is held already
     */
    Closeable lock() throws IOException;

    /** Creates a file that must not exist yet. */
    OutputFile create(String name) throws IOException;

    /**
     * Reads exactly {@code length} bytes, into an array that is then the caller's.
     *
     * @throws NoSuchFileException if there is no such file
     * @throws EOFException if it is too short
     */
    Bytes read(String name, long position, int length) throws IOException;

    long size(String name) throws IOException;

    /** The names in a directory, or none if it does not exist. */
    List<String> list(String directory) throws IOException;

    /** Replaces whatever is called {@code to}, in one step. */
    void rename(String from, String to) throws IOException;

    /** Deletes a file, and returns whether it existed. */
    boolean delete(String name) throws IOException;

    /** Creates a directory if it does not exist. Its parent must, so that a folder which has vanished stays away. */
    void createDirectory(String name) throws IOException;

    /** Syncs a file, or the entries of a directory; the empty name is the top one. */
    void sync(String name) throws IOException;

    long freeBytes();

    long capacityBytes();

    /** A file's path, for a message or a library. */
    String describe(String name);

    /** Whether a failure lies with this process, and says nothing about the disk or what is on it. */
    static boolean isOwnFault(IOException failure) {
        return failure instanceof ClosedByInterruptException
                || String.valueOf(failure.getMessage()).contains("Too many open files");
    }

    /** A file being written. Interrupting a thread does not close it, since several may share it. */
    interface OutputFile extends Closeable {
        void append(Bytes bytes) throws IOException;

        void truncate(long size) throws IOException;

        void sync() throws IOException;
    }
}

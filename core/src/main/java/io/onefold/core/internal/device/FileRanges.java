package io.onefold.core.internal.device;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Whole reads and writes at a position, which a channel may do in parts. */
public final class FileRanges {
    private FileRanges() {}

    public static void read(FileChannel file, ByteBuffer target, long position) throws IOException {
        for (long at = position; target.hasRemaining(); ) {
            int count = file.read(target, at);
            if (count < 0) {
                throw new EOFException("a file ends at byte " + at + ", sooner than it did");
            }
            at += count;
        }
    }

    public static void write(FileChannel file, ByteBuffer source, long position) throws IOException {
        for (long at = position; source.hasRemaining(); ) {
            at += file.write(source, at);
        }
    }
}

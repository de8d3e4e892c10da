package io.onefold.core.internal.parity;

import io.onefold.core.internal.device.FileRanges;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** An array of any length that starts as zeros, in a sparse file of the temp folder, so that a repair's heap stays small. */
final class ScratchLongs implements Closeable {
    private final FileChannel file;
    private final ByteBuffer word = ByteBuffer.allocateDirect(Long.BYTES);
    private long end;

    ScratchLongs() throws IOException {
        file = FileChannel.open(
                Files.createTempFile("onefold-parity-", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    long get(long index) throws IOException {
        if (index >= end) {
            return 0;
        }
        FileRanges.read(file, word.clear(), index * Long.BYTES);
        return word.getLong(0);
    }

    void set(long index, long value) throws IOException {
        FileRanges.write(file, word.clear().putLong(0, value), index * Long.BYTES);
        end = Math.max(end, index + 1);
    }

    boolean bit(long index) throws IOException {
        return (get(index / Long.SIZE) >>> (index % Long.SIZE) & 1) != 0;
    }

    void setBit(long index) throws IOException {
        set(index / Long.SIZE, get(index / Long.SIZE) | 1L << (index % Long.SIZE));
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}

package io.onefold.core.internal.parity;

import io.onefold.core.internal.device.FileRanges;
import io.onefold.core.internal.format.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file that may be missing, short or on a failing disk. Many threads may read it at once. */
final class ReadFile implements Closeable {
    private final @Nullable FileChannel channel;

    private ReadFile(@Nullable FileChannel channel) {
        this.channel = channel;
    }

    static ReadFile open(Path path) throws IOException {
        try {
            return new ReadFile(FileChannel.open(path));
        } catch (NoSuchFileException e) {
            return new ReadFile(null);
        }
    }

    boolean exists() {
        return channel != null;
    }

    long size() throws IOException {
        return channel == null ? 0 : channel.size();
    }

    /** Returns false if the bytes are not all there, or the disk cannot read them. */
    boolean fill(Bytes target, long position) throws IOException {
        try {
            if (channel != null) {
                FileRanges.read(channel, target.buffer(), position);
            }
            return channel != null;
        } catch (ClosedChannelException interrupted) {
            throw interrupted;
        } catch (IOException damage) {
            return false;
        }
    }

    @Nullable
    Bytes read(long position, int length) throws IOException {
        Bytes bytes = Bytes.of(new byte[length]);
        return fill(bytes, position) ? bytes : null;
    }

    @Override
    public void close() throws IOException {
        if (channel != null) {
            channel.close();
        }
    }
}

package io.onefold.server.internal.storage;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;

/** A stream whose failures are translated, so that they can be told from those of whoever reads it. */
public class GuardedInput extends InputStream {
    private final InputStream source;
    private final Function<IOException, IOException> translation;

    public GuardedInput(InputStream source, Function<IOException, IOException> translation) {
        this.source = source;
        this.translation = translation;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        try {
            return source.read(buffer, offset, length);
        } catch (IOException e) {
            throw translation.apply(e);
        }
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}

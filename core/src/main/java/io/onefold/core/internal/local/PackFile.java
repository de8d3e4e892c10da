package io.onefold.core.internal.local;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.pack.PackSource;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HexFormat;

/** A pack in a device's folder: under {@code incoming} while it is written, and under {@code packs} once it is whole. */
record PackFile(Device device, Id id, boolean maybeUnfinished) implements PackSource {
    static final String DIRECTORY = "packs";
    static final String INCOMING = "incoming";
    static final String SUFFIX = ".pack";

    static String directoryOf(int firstByte) {
        return DIRECTORY + "/" + HexFormat.of().toHexDigits((byte) firstByte);
    }

    String finalName() {
        return directoryOf(id.firstByte()) + "/" + id + SUFFIX;
    }

    String incomingName() {
        return INCOMING + "/" + id + SUFFIX;
    }

    @Override
    public String name() {
        return device.describe(finalName());
    }

    @Override
    public long size() throws IOException {
        return device.size(finalName());
    }

    @Override
    public Bytes read(long position, int length) throws IOException {
        try {
            if (maybeUnfinished) {
                try {
                    return device.read(incomingName(), position, length);
                } catch (NoSuchFileException finished) {
                    return device.read(finalName(), position, length);
                }
            }
            return device.read(finalName(), position, length);
        } catch (NoSuchFileException e) {
            throw new CorruptDataException(name() + " is missing", e);
        } catch (EOFException e) {
            throw new CorruptDataException(name() + " is cut short", e);
        }
    }
}

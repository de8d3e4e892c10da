package io.onefold.core.internal.fragment;

import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.work.Task;
import java.io.IOException;
import java.nio.file.FileSystemException;

/** The two equal halves of a file whose fragment is {@linkplain Shape#isDoubled doubled}. */
final class Images {
    private static final int PIECE_BYTES = 256 << 10;

    private Images() {}

    /** Ends a file that has all its cells, with the footer and any second image. */
    static void finish(Shape shape, Device device, String name, Device.OutputFile file) throws IOException {
        file.append(shape.footer());
        for (long position = 0; shape.isDoubled() && position < shape.fragmentBytes(); position += PIECE_BYTES) {
            file.append(device.read(name, position, pieceAt(position, shape)));
        }
    }

    /** Whether a file has two images, and they differ or one cannot be read. */
    static boolean disagree(Shape shape, Device device, String name) throws IOException {
        try {
            for (long position = 0; shape.isDoubled() && position < shape.fragmentBytes(); position += PIECE_BYTES) {
                Bytes first = device.read(name, position, pieceAt(position, shape));
                Bytes second = device.read(name, shape.fragmentBytes() + position, first.length());
                if (!first.buffer().equals(second.buffer())) {
                    return true;
                }
            }
            return false;
        } catch (IOException e) {
            if (!isDamage(e)) {
                throw e;
            }
            return true;
        }
    }

    private static int pieceAt(long position, Shape shape) {
        return (int) Math.min(PIECE_BYTES, shape.fragmentBytes() - position);
    }

    /** Reads from one image, and if that is damaged from the other. If both fail, the first failure is thrown. */
    static <T> T either(boolean mayBeDoubled, Task.Work<T> one, Task.Work<T> other) throws IOException {
        try {
            return one.call();
        } catch (IOException failure) {
            if (mayBeDoubled && isDamage(failure)) {
                try {
                    return other.call();
                } catch (IOException again) {
                    if (Device.isOwnFault(again)) {
                        throw again;
                    }
                    failure.addSuppressed(again);
                }
            }
            throw failure;
        }
    }

    /** Wrong bytes or a bad sector, as opposed to a file that is foreign, too new or cannot be opened. */
    private static boolean isDamage(IOException failure) {
        return failure instanceof CorruptDataException
                || !(failure instanceof OnefoldException
                        || failure instanceof FileSystemException
                        || Device.isOwnFault(failure));
    }
}

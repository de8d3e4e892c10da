package io.onefold.core.internal.pack;

import static java.util.Objects.requireNonNull;

import io.onefold.core.internal.compress.Compressibility;
import io.onefold.core.internal.crypto.Seal;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.storage.Location;
import io.onefold.core.internal.storage.MemoryFrame;
import io.onefold.core.internal.work.Task;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A frame on its way into a pack: filled, then compressed, then written. */
final class FrameDraft {
    private final PackTools tools;
    private byte @Nullable [] borrowed;
    private @Nullable ByteSink plain;
    private @Nullable Task<Bytes> stored;
    private @Nullable PackFrame written;
    private int number;

    /** @param bulk whether it will probably fill up, and so is worth a shared buffer */
    FrameDraft(PackTools tools, boolean bulk) {
        this.tools = tools;
        borrowed = bulk ? tools.frameBuffers().tryTake() : null;
        plain = borrowed == null ? new ByteSink() : new ByteSink(borrowed);
    }

    /** Returns where the bytes start in the frame. */
    int add(Bytes bytes) {
        int offset = length();
        requireNonNull(plain).bytes(bytes);
        return offset;
    }

    int length() {
        return requireNonNull(plain).size();
    }

    /** A frame outside the shared buffers is compressed at once, which keeps a stream's own memory small. */
    void close(boolean compress, Seal seal, int frameNumber) {
        number = frameNumber;
        Bytes bytes = requireNonNull(plain).view();
        stored = new Task<>(() -> seal.close(Seal.label(frameNumber), compress ? shrink(bytes) : bytes));
        if (compress && borrowed != null) {
            tools.workers().execute(stored);
        } else {
            stored.run();
        }
    }

    private Bytes shrink(Bytes bytes) {
        if (!Compressibility.mayShrink(bytes, tools.scanner())) {
            return bytes;
        }
        // A gain under 1% is not worth decompressing for.
        Bytes compressed = tools.codec().compress(bytes);
        return compressed.length() < bytes.length() - bytes.length() / 100 ? compressed : bytes;
    }

    boolean isReady() {
        return requireNonNull(stored).isDone();
    }

    boolean isBorrowed() {
        return borrowed != null;
    }

    Bytes awaitStored() throws IOException {
        return requireNonNull(stored).join();
    }

    void markWritten(PackFrame frame) {
        written = frame;
        release();
    }

    int number() {
        return number;
    }

    Location locate(Id pack, BlockInfo info, int offset) {
        if (written != null) {
            return new Location(info, written, offset);
        }
        Bytes copy =
                requireNonNull(plain).view().slice(offset, info.storedLength()).copy();
        return MemoryFrame.locate(pack, new StoredBlock(info, copy));
    }

    /** A compression still under way may go on reading the buffer; nobody will use its result. */
    void release() {
        if (borrowed != null) {
            tools.frameBuffers().giveBack(borrowed);
        }
        borrowed = null;
        plain = null;
        stored = null;
    }
}

package io.onefold.core.internal.compress;

import com.github.luben.zstd.ZstdException;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.work.Workers;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Compresses and decompresses for any number of threads, and keeps the native contexts between calls. */
public final class Codec implements AutoCloseable {
    private static final int LEVEL = 3;
    private static final int QUICK_LEVEL = -1;

    private final BlockingQueue<ZstdContext> idle = new ArrayBlockingQueue<>(4 * Workers.CORES);
    private volatile boolean closed;

    public Bytes compress(Bytes plain) {
        return withContext(context -> context.compress(plain, null, LEVEL));
    }

    /** For what is mostly random, or is soon written again. It also decompresses faster. */
    public Bytes compressQuickly(Bytes plain) {
        return withContext(context -> context.compress(plain, null, QUICK_LEVEL));
    }

    /** Compresses {@code plain} as if {@code base} came right before it. */
    public Bytes encodeDelta(Bytes plain, Bytes base) {
        return withContext(context -> context.compress(plain, base, LEVEL));
    }

    public Bytes decompress(Bytes stored, int length) throws CorruptDataException {
        return decode(stored, null, length);
    }

    public Bytes decodeDelta(Bytes delta, Bytes base, int length) throws CorruptDataException {
        return decode(delta, base, length);
    }

    private Bytes decode(Bytes stored, @Nullable Bytes base, int length) throws CorruptDataException {
        Bytes plain;
        try {
            plain = withContext(context -> context.decompress(stored, base, length));
        } catch (ZstdException e) {
            throw new CorruptDataException("compressed bytes do not decode: " + e.getMessage(), e);
        }
        if (plain.length() != length) {
            throw new CorruptDataException("compressed bytes decode to " + plain.length() + " bytes, not " + length);
        }
        return plain;
    }

    private Bytes withContext(Function<ZstdContext, Bytes> work) {
        ZstdContext context = Objects.requireNonNullElseGet(idle.poll(), ZstdContext::new);
        try {
            return work.apply(context);
        } finally {
            if (closed || !idle.offer(context)) {
                context.close();
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        for (ZstdContext context = idle.poll(); context != null; context = idle.poll()) {
            context.close();
        }
    }
}

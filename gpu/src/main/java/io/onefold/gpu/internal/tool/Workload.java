package io.onefold.gpu.internal.tool;

import io.onefold.core.spi.FingerprintDevice;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Random bytes on the heap, cut as a store cuts them, in batches as large as a store's largest. */
final class Workload {
    private static final int BATCH_BYTES = 64 << 20;
    private static final int MIN_CHUNK_BYTES = 32 << 10;
    private static final int MAX_CHUNK_BYTES = 96 << 10;

    final byte[] data;
    final List<Sample> batches = new ArrayList<>();
    /** All the chunks as one batch. */
    final Sample whole;

    Workload(int bytes) {
        SplittableRandom random = new SplittableRandom(1);
        byte[] prefix = new byte[FingerprintDevice.PREFIX_BYTES];
        random.nextBytes(prefix);
        data = new byte[bytes];
        random.nextBytes(data);
        List<ByteBuffer> all = new ArrayList<>();
        for (int offset = 0; offset < bytes; ) {
            int end = Math.min(bytes, offset + BATCH_BYTES);
            List<ByteBuffer> chunks = new ArrayList<>();
            while (offset < end) {
                int length = Math.min(end - offset, random.nextInt(MIN_CHUNK_BYTES, MAX_CHUNK_BYTES + 1));
                chunks.add(ByteBuffer.wrap(data, offset, length));
                offset += length;
            }
            batches.add(new Sample(prefix, chunks));
            all.addAll(chunks);
        }
        whole = new Sample(prefix, all);
    }
}

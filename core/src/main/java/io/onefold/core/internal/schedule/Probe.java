package io.onefold.core.internal.schedule;

import io.onefold.core.spi.FingerprintDevice;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;

/** Made-up chunks with known digests. They measure a device, and try one that has failed, without holding up any write. */
final class Probe {
    private static final int CHUNKS = 16;
    private static final int CHUNK_BYTES = 64 << 10;

    private final byte[] prefix = new byte[FingerprintDevice.PREFIX_BYTES];
    private final List<ByteBuffer> chunks = new ArrayList<>();
    private final byte[] digests;

    Probe(Digester digester, RandomGenerator random) {
        random.nextBytes(prefix);
        byte[] bytes = new byte[CHUNK_BYTES + CHUNKS];
        random.nextBytes(bytes);
        for (int i = 0; i < CHUNKS; i++) {
            // The lengths lie on both sides of where SHA-256's padding takes another block.
            chunks.add(ByteBuffer.wrap(bytes, i, CHUNK_BYTES - i));
        }
        digests = digester.digest(prefix, chunks);
    }

    Batch newBatch() {
        return new Batch(List.of(), prefix, chunks);
    }

    boolean isAnsweredBy(byte[] answer) {
        return Arrays.equals(digests, answer);
    }
}

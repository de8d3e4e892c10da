package io.onefold.core.internal.checkpoint;

import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import java.util.ArrayList;
import java.util.List;

/** All that a rank needs to get its state back: its chunks, and the K ranks that keep each distinct one. */
@SuppressWarnings("ArrayRecordComponent") // Manifests are never compared.
record Manifest(Chunks chunks, int[][] holders) {
    Bytes encode() {
        ByteSink sink = new ByteSink().varint(chunks.chunkBytes).varint(chunks.sizes.size());
        chunks.sizes.forEach(sink::varint);
        for (int position = 0; position < chunks.count(); position++) {
            int index = chunks.indexAt(position);
            if (chunks.firstUseOf(index) == position) {
                writeRanks(sink.varint(0).address(chunks.distinct().get(index)), holders[index]);
            } else {
                sink.varint(index + 1L);
            }
        }
        return sink.checksum().view();
    }

    static Manifest decode(Bytes bytes) throws OnefoldException {
        ByteSource source = ByteSource.checked(bytes, "a checkpoint's manifest");
        int chunkBytes = source.varint(Integer.MAX_VALUE);
        List<Integer> sizes = new ArrayList<>();
        for (int count = source.count(); sizes.size() < count; ) {
            sizes.add(source.varint(Integer.MAX_VALUE));
        }
        Chunks chunks = new Chunks(sizes, chunkBytes);
        List<int[]> holders = new ArrayList<>();
        for (int position = 0; position < chunks.count(); position++) {
            int repeated = source.varint(holders.size());
            if (repeated == 0) {
                chunks.add(source.address());
                holders.add(readRanks(source));
            } else {
                chunks.add(chunks.distinct().get(repeated - 1));
            }
        }
        return new Manifest(chunks, holders.toArray(int[][]::new));
    }

    static void writeRanks(ByteSink sink, int[] ranks) {
        sink.varint(ranks.length);
        for (int rank : ranks) {
            sink.varint(rank);
        }
    }

    static int[] readRanks(ByteSource source) throws CorruptDataException {
        int[] ranks = new int[source.count()];
        for (int i = 0; i < ranks.length; i++) {
            ranks[i] = source.varint(Integer.MAX_VALUE);
        }
        return ranks;
    }
}

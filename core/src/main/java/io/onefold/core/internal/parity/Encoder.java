package io.onefold.core.internal.parity;

import static java.util.Objects.requireNonNull;

import io.onefold.core.internal.device.Replacement;
import io.onefold.core.internal.erasure.ReedSolomon;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.parity.Stripes.Cell;
import io.onefold.core.internal.parity.Stripes.Stripe;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;

/** Writes parity files. The code works byte by byte, so many stripes are coded as one. */
final class Encoder {
    private static final int SHARD_BYTES = 256 << 10;

    /** Gives the bytes of unique blocks. */
    interface Source {
        /** Fills {@code target}, which is as long as the block was. */
        void read(Cell cell, Bytes target) throws IOException;
    }

    private Encoder() {}

    /** {@code targets} has the parity files that are wanted, by their index. */
    static void write(Contents contents, MapCopies map, Source source, Map<Integer, Replacement> targets)
            throws IOException {
        Geometry geometry = contents.geometry();
        int blockBytes = geometry.blockBytes();
        int batch = Math.ceilDiv(SHARD_BYTES, blockBytes);
        byte[][] shards = new byte[geometry.subFiles() + geometry.parityFiles()][batch * blockBytes];
        ReedSolomon code = geometry.code();
        Stripes stripes = new Stripes(contents, map);
        long total = contents.stripes();
        for (long first = 0; first < total; first += batch) {
            int length = (int) Math.min(batch, total - first) * blockBytes;
            for (int shard = 0; shard < geometry.subFiles(); shard++) {
                Arrays.fill(shards[shard], 0, length, (byte) 0);
            }
            for (int offset = 0; offset < length; offset += blockBytes) {
                Stripe stripe = requireNonNull(stripes.next());
                for (Cell cell : stripe.cells()) {
                    int bytes =
                            geometry.lengthOf(cell.block(), cell.file().stamp().sizeBytes());
                    source.read(cell, new Bytes(shards[cell.shard()], offset, bytes));
                }
            }
            code.encode(shards, length);
            for (Map.Entry<Integer, Replacement> target : targets.entrySet()) {
                new ParityFile(map.set(), target.getKey(), blockBytes)
                        .write(
                                target.getValue(),
                                first,
                                new Bytes(shards[geometry.subFiles() + target.getKey()], 0, length));
            }
        }
        for (Map.Entry<Integer, Replacement> target : targets.entrySet()) {
            target.getValue().write(new ParityFile(map.set(), target.getKey(), blockBytes).header(), 0);
        }
    }
}

package io.onefold.benchmarks.checkpoint;

import io.onefold.core.checkpoint.Collectives;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.LongAdder;

/** The baseline: each rank writes its whole state to a plain file, and has the next K-1 ranks do the same. */
final class FullReplication {
    private static final int PIECE_BYTES = 1 << 20;

    private FullReplication() {}

    static Tally dump(Collectives ranks, Path folder, ByteBuffer state, int copies) throws IOException {
        LongAdder received = new LongAdder();
        try (FileChannel file =
                FileChannel.open(folder.resolve("states"), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            ranks.expose(request -> {
                ByteBuffer piece = ByteBuffer.wrap(request);
                long offset = piece.getLong();
                received.add(piece.remaining());
                write(file, piece, offset);
                return new byte[0];
            });
            Tally.barrier(ranks);
            long sent = 0;
            for (int offset = 0; offset < state.limit(); offset += PIECE_BYTES) {
                ByteBuffer piece = state.slice(offset, Math.min(PIECE_BYTES, state.limit() - offset));
                for (int copy = 1; copy < copies; copy++) {
                    ByteBuffer request = ByteBuffer.allocate(Long.BYTES + piece.limit());
                    request.putLong((long) copy * state.limit() + offset).put(piece.duplicate());
                    ranks.access((ranks.rank() + copy) % ranks.size(), request.array());
                    sent += piece.limit();
                }
                write(file, piece, offset);
            }
            Tally.barrier(ranks);
            file.force(true);
            return new Tally(file.size(), sent, received.sum());
        }
    }

    private static void write(FileChannel file, ByteBuffer bytes, long offset) throws IOException {
        for (long at = offset; bytes.hasRemaining(); ) {
            at += file.write(bytes, at);
        }
    }
}

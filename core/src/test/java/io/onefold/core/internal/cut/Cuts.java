package io.onefold.core.internal.cut;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Chunking;
import io.onefold.core.internal.scan.ScalarScanner;
import io.onefold.core.internal.scan.Scanner;
import io.onefold.core.internal.scan.VectorScanner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;

/** Cuts a stream as a writer does, and checks what must hold for any input. */
public final class Cuts {
    /** A piece, by its place in the stream. */
    public record Cut(int start, int end, boolean literal) {}

    private static final Chunking CHUNKING = Chunking.contentDefined();

    private Cuts() {}

    /** The cuts, which must cover the stream and depend on neither the scanner nor where the buffers end. */
    public static List<Cut> checked(byte[] stream, long seed) {
        List<Cut> cuts = cut(stream, new ScalarScanner(), () -> stream.length);
        SplittableRandom random = new SplittableRandom(seed);
        assertThat(cut(stream, new VectorScanner(), () -> Cutter.lookaheadBytes(CHUNKING) + random.nextInt(1, 50_000)))
                .isEqualTo(cuts);
        int covered = 0;
        for (Cut cut : cuts) {
            assertThat(cut.start()).isEqualTo(covered);
            assertThat(cut.end() - cut.start()).isBetween(1, CHUNKING.maxBytes());
            covered = cut.end();
        }
        assertThat(covered).isEqualTo(stream.length);
        return cuts;
    }

    private static List<Cut> cut(byte[] stream, Scanner scanner, IntSupplier bufferBytes) {
        Cutter cutter = new Cutter(CHUNKING, scanner);
        List<Cut> cuts = new ArrayList<>();
        for (int start = 0; start < stream.length; ) {
            byte[] buffer = Arrays.copyOfRange(stream, start, Math.min(stream.length, start + bufferBytes.getAsInt()));
            List<Piece> pieces = new ArrayList<>();
            int taken = cutter.cut(buffer, buffer.length, start + buffer.length == stream.length, pieces);
            assertThat(taken).isPositive();
            for (Piece piece : pieces) {
                cuts.add(new Cut(
                        start + piece.bytes().offset(), start + piece.bytes().end(), piece.literal()));
            }
            start += taken;
        }
        return cuts;
    }
}

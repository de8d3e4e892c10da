package io.onefold.core.internal.cut;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Chunking;
import io.onefold.core.Samples;
import io.onefold.core.internal.scan.ScalarScanner;
import io.onefold.core.internal.scan.Scanner;
import io.onefold.core.internal.scan.VectorScanner;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChunkerTest {

    private static List<Integer> cuts(byte[] data, int start, Chunking chunking, Scanner scanner) {
        Chunker chunker = new Chunker(chunking, scanner);
        List<Integer> cuts = new ArrayList<>(List.of(start));
        while (cuts.getLast() < data.length) {
            cuts.add(chunker.cut(data, cuts.getLast(), data.length));
        }
        return cuts;
    }

    @Test
    void chunksKeepTheirBoundsAndBothScannersCutAlike() {
        byte[] data = Samples.mixed(1, 30 << 20);
        List<Integer> cuts = cuts(data, 0, Chunking.contentDefined(), new VectorScanner());
        assertThat(cuts).isEqualTo(cuts(data, 0, Chunking.contentDefined(), new ScalarScanner()));
        for (int i = 1; i < cuts.size() - 1; i++) {
            assertThat(cuts.get(i) - cuts.get(i - 1)).isBetween(32 << 10, 96 << 10);
        }
    }

    @Test
    void cutsFallIntoStepSoonAfterAShift() {
        byte[] data = Samples.random(1, 8 << 20);
        List<Integer> original = cuts(data, 0, Chunking.contentDefined(), new ScalarScanner());
        assertThat(data.length / original.size()).isBetween(56 << 10, 72 << 10);
        for (int shift = 1; shift < 100_000; shift *= 3) {
            List<Integer> shifted = cuts(data, shift, Chunking.contentDefined(), new ScalarScanner());
            assertThat(original).containsAll(shifted.subList(12, shifted.size()));
        }
    }

    @Test
    void fixedCutsIgnoreTheContent() {
        assertThat(cuts(Samples.random(1, 10_000), 0, Chunking.fixed(4096), new VectorScanner()))
                .containsExactly(0, 4096, 8192, 10_000);
    }
}

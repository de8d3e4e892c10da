package io.onefold.it.reader;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.IntStream;

/** Solves a stripe for its data cells, by Gauss-Jordan elimination in GF(2⁸). */
final class Parity {
    private Parity() {}

    /** Takes at least K cells, by their fragments' numbers. */
    static List<byte[]> dataCells(int k, SortedMap<Integer, byte[]> cells) {
        // A row is an equation: K factors, and then the cell that they give.
        List<byte[]> rows = new ArrayList<>();
        cells.forEach((index, cell) -> rows.add(Input.join(factors(k, index), cell)));
        for (int column = 0; column < k; column++) {
            int pivot = column;
            while (rows.get(pivot)[column] == 0) {
                pivot++;
            }
            Collections.swap(rows, column, pivot);
            byte[] unit = new byte[rows.get(column).length];
            add(unit, inverse(rows.get(column)[column] & 0xFF), rows.get(column));
            for (byte[] row : rows) {
                add(row, row[column] & 0xFF, unit);
            }
            rows.set(column, unit);
        }
        return rows.stream()
                .limit(k)
                .map(row -> Arrays.copyOfRange(row, k, row.length))
                .toList();
    }

    private static byte[] factors(int k, int index) {
        byte[] factors = new byte[k];
        if (index < k) {
            factors[index] = 1;
            return factors;
        }
        int p = index - k;
        for (int j = 0; j < k; j++) {
            factors[j] = (byte) times(times(32 ^ p, 32 ^ j), inverse(times(32, 32 ^ p ^ j)));
        }
        return factors;
    }

    private static void add(byte[] sum, int factor, byte[] row) {
        int[] products = IntStream.range(0, 256).map(b -> times(factor, b)).toArray();
        for (int i = 0; i < sum.length; i++) {
            sum[i] ^= (byte) products[row[i] & 0xFF];
        }
    }

    private static int inverse(int a) {
        return IntStream.range(1, 256).filter(b -> times(a, b) == 1).findFirst().orElseThrow();
    }

    private static int times(int a, int b) {
        return a == 0 ? 0 : ((a & 1) * b) ^ times(a >> 1, b < 0x80 ? b << 1 : (b << 1) ^ 0x11D);
    }
}

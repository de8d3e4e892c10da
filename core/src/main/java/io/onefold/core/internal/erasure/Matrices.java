package io.onefold.core.internal.erasure;

import java.util.Arrays;

/** Matrices over the {@link Field}, as arrays of rows. */
final class Matrices {
    private Matrices() {}

    /** Gauss-Jordan elimination, on the matrix with the identity to its right. The matrix must have an inverse. */
    static int[][] inverse(int[][] matrix) {
        int size = matrix.length;
        int[][] rows = new int[size][];
        for (int row = 0; row < size; row++) {
            rows[row] = Arrays.copyOf(matrix[row], 2 * size);
            rows[row][size + row] = 1;
        }
        for (int column = 0; column < size; column++) {
            int[] pivot = movePivotUp(rows, column);
            scale(pivot, Field.reciprocal(pivot[column]));
            for (int row = 0; row < size; row++) {
                if (row != column && rows[row][column] != 0) {
                    addMultiple(rows[row][column], pivot, rows[row]);
                }
            }
        }
        Arrays.setAll(rows, row -> Arrays.copyOfRange(rows[row], size, 2 * size));
        return rows;
    }

    private static int[] movePivotUp(int[][] rows, int column) {
        for (int row = column; row < rows.length; row++) {
            int[] candidate = rows[row];
            if (candidate[column] != 0) {
                rows[row] = rows[column];
                rows[column] = candidate;
                return candidate;
            }
        }
        throw new ArithmeticException("the matrix has no inverse");
    }

    private static void scale(int[] row, int factor) {
        for (int i = 0; i < row.length; i++) {
            row[i] = Field.multiply(factor, row[i]);
        }
    }

    private static void addMultiple(int factor, int[] source, int[] target) {
        for (int i = 0; i < target.length; i++) {
            target[i] ^= Field.multiply(factor, source[i]);
        }
    }
}

package io.onefold.core.internal.erasure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReedSolomonTest {
    private final Random random = new Random(1);

    private byte[][] noise(int shards, int length) {
        byte[][] noise = new byte[shards][length];
        Arrays.stream(noise).forEach(random::nextBytes);
        return noise;
    }

    private byte[][] encoded(int data, int parity, int length) {
        byte[][] shards = noise(data + parity, length);
        new ReedSolomon(data, parity).encode(shards, length);
        return shards;
    }

    private static byte[] @Nullable [] copyWithout(byte[][] shards, BitSet lost) {
        byte[] @Nullable [] copy = new byte[shards.length][];
        for (int i = lost.nextClearBit(0); i < shards.length; i = lost.nextClearBit(i + 1)) {
            copy[i] = shards[i].clone();
        }
        return copy;
    }

    private static byte[][] copy(byte[][] shards) {
        return Arrays.stream(shards).map(byte[]::clone).toArray(byte[][]::new);
    }

    private static BitSet bits(long mask) {
        return BitSet.valueOf(new long[] {mask});
    }

    private static void assertDecodes(int data, byte[][] whole, BitSet lost) {
        int parity = whole.length - data;
        ReedSolomon code = new ReedSolomon(data, parity);
        byte[] @Nullable [] all = copyWithout(whole, lost);
        code.reconstruct(all, whole[0].length);
        assertThat(Arrays.deepEquals(all, whole))
                .as("%d+%d without %s", data, parity, lost)
                .isTrue();

        BitSet lostParity = (BitSet) lost.clone();
        lostParity.clear(0, data);
        byte[] @Nullable [] onlyData = copyWithout(whole, lost);
        code.reconstructData(onlyData, whole[0].length);
        assertThat(Arrays.deepEquals(onlyData, copyWithout(whole, lostParity)))
                .as("the data of %d+%d without %s", data, parity, lost)
                .isTrue();
    }

    @Test
    void theMatrixOfNinePlusThreeNeverChanges() {
        byte[][] shards = new byte[12][9];
        for (int data = 0; data < 9; data++) {
            shards[data][data] = 1;
        }
        new ReedSolomon(9, 3).encode(shards, 9);
        assertThat(Arrays.stream(shards, 9, 12).map(HexFormat.of()::formatHex))
                .containsExactly("010101010101010101", "01e8dcf0c20e7caa35", "01dc82200a8615b680");
    }

    @Test
    void everyShapeEncodesAsTheFormatSays() {
        int length = 67;
        int[][] matrix = new int[32][32];
        for (int i = 0; i < 32; i++) {
            for (int j = 0; j < 32; j++) {
                matrix[i][j] = LongHand.divide(LongHand.multiply(32 ^ i, 32 ^ j), LongHand.multiply(32, 32 ^ i ^ j));
            }
        }
        for (int data = 1; data <= 32; data++) {
            for (int parity = 0; data + parity <= 32; parity++) {
                byte[][] shards = noise(data + parity, length);
                byte[][] expected = copy(shards);
                for (int i = 0; i < parity; i++) {
                    expected[data + i] = sumOfProducts(Arrays.copyOf(matrix[i], data), shards);
                }
                new ReedSolomon(data, parity).encode(shards, length);
                assertThat(Arrays.deepEquals(shards, expected))
                        .as("%d+%d", data, parity)
                        .isTrue();
            }
        }
    }

    private static byte[] sumOfProducts(int[] factors, byte[][] shards) {
        byte[] sum = new byte[shards[0].length];
        for (int j = 0; j < factors.length; j++) {
            for (int at = 0; at < sum.length; at++) {
                sum[at] ^= (byte) LongHand.multiply(factors[j], shards[j][at] & 0xFF);
            }
        }
        return sum;
    }

    @Test
    void theParityOfOneShardIsCopiesOfIt() {
        byte[][] shards = encoded(1, 31, 100);
        assertThat(Arrays.asList(shards)).allSatisfy(shard -> assertThat(shard).isEqualTo(shards[0]));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 15, 17, 63, 64, 65, 4095, 4096, 4097, 65_536, 70_001})
    void bothKernelsCodeTheGivenLengthAndNoMore(int length) {
        byte[][] before = noise(12, length + 70);
        byte[][] expected = copy(before);
        for (int i = 0; i < 3; i++) {
            int[] factors = new int[9];
            for (int j = 0; j < 9; j++) {
                factors[j] = LongHand.divide(LongHand.multiply(32 ^ i, 32 ^ j), LongHand.multiply(32, 32 ^ i ^ j));
            }
            System.arraycopy(sumOfProducts(factors, before), 0, expected[9 + i], 0, length);
        }
        for (Kernel kernel : new Kernel[] {new ScalarKernel(), new VectorKernel()}) {
            ReedSolomon code = new ReedSolomon(9, 3, kernel);
            byte[][] shards = copy(before);
            code.encode(shards, length);
            assertThat(Arrays.deepEquals(shards, expected)).isTrue();

            BitSet lost = bits(0b0100_0001_0001);
            byte[] @Nullable [] rebuilt = copyWithout(shards, lost);
            code.reconstruct(rebuilt, length);
            for (int i = 0; i < 12; i++) {
                assertThat(rebuilt[i]).isEqualTo(lost.get(i) ? Arrays.copyOf(expected[i], length) : expected[i]);
            }
        }
    }

    @ParameterizedTest(name = "{0}+{1}")
    @CsvSource({"2, 1", "4, 2", "9, 3", "1, 4", "6, 6", "5, 0"})
    void everyPatternOfUpToMLossesDecodes(int data, int parity) {
        byte[][] whole = encoded(data, parity, 131);
        IntStream.range(0, 1 << (data + parity))
                .filter(mask -> Integer.bitCount(mask) <= parity)
                .forEach(mask -> assertDecodes(data, whole, bits(mask)));
    }

    @Test
    void randomLossesDecodeInEveryShape() {
        for (int data = 1; data <= 32; data++) {
            for (int parity = 0; data + parity <= 32; parity++) {
                byte[][] whole = encoded(data, parity, random.nextInt(1, 150));
                for (int losses : new int[] {parity, parity, parity, random.nextInt(parity + 1)}) {
                    BitSet lost = new BitSet();
                    random.ints(0, whole.length).distinct().limit(losses).forEach(lost::set);
                    assertDecodes(data, whole, lost);
                }
            }
        }
    }

    @Test
    void threadsShareACode() {
        ReedSolomon code = new ReedSolomon(9, 3);
        byte[][] whole = encoded(9, 3, 9001);
        assertThat(IntStream.range(0, 500).parallel().allMatch(round -> {
                    byte[] @Nullable [] shards = copyWithout(whole, bits(0b1011L << (round % 9)));
                    code.reconstruct(shards, 9001);
                    return Arrays.deepEquals(shards, whole);
                }))
                .isTrue();
    }

    @Test
    void tooManyLossesAreRefusedAndChangeNothing() {
        ReedSolomon code = new ReedSolomon(4, 2);
        byte[][] whole = encoded(4, 2, 10);
        byte[] @Nullable [] shards = copyWithout(whole, bits(0b100011));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> code.reconstruct(shards, 10))
                .withMessage("3 of 6 shards are left, and it takes 4");
        assertThatIllegalArgumentException().isThrownBy(() -> code.reconstructData(shards, 0));
        assertThat(Arrays.deepEquals(shards, copyWithout(whole, bits(0b100011))))
                .isTrue();
    }

    @ParameterizedTest(name = "{0}+{1}")
    @CsvSource({"0, 1", "-1, 3", "1, -1", "30, 3", "33, 0", "2147483647, 2", "2, 2147483647"})
    void impossibleShapesAreRefused(int data, int parity) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new ReedSolomon(data, parity))
                .withMessageEndingWith("not %d+%d", data, parity);
    }

    @Test
    void shardsThatDoNotFitAreRefused() {
        ReedSolomon code = new ReedSolomon(2, 1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> code.encode(new byte[4][8], 8))
                .withMessage("expected 3 shards, not 4");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> code.encode(new byte[3][8], -1))
                .withMessage("the length is negative: -1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> code.reconstruct(new byte[][] {new byte[8], new byte[7], new byte[8]}, 8))
                .withMessage("shard 1 has 7 of 8 bytes");
    }
}

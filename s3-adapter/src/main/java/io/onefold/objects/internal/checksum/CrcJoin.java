package io.onefold.objects.internal.checksum;

import io.onefold.objects.ChecksumAlgorithm;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Gives the CRC of pieces laid end to end from the CRC and length of each. Appending n bytes multiplies the CRC so far by
 * x^(8n), modulo the polynomial; the initial value and the final inversion, being equal, cancel.
 */
public final class CrcJoin {
    private final long reflectedPolynomial;
    private final int sizeBytes;
    /** The polynomial 1. In reflected form the highest bit is the lowest power. */
    private final long one;

    private long crc;

    public CrcJoin(ChecksumAlgorithm algorithm) {
        reflectedPolynomial = switch (algorithm) {
            case CRC32 -> 0xEDB88320L;
            case CRC32C -> 0x82F63B78L;
            case CRC64NVME -> Crc64Nvme.REFLECTED_POLYNOMIAL;
            case SHA1, SHA256 -> throw new IllegalArgumentException(algorithm + " is not a CRC");
        };
        sizeBytes = algorithm.sizeBytes();
        one = 1L << (Byte.SIZE * sizeBytes - 1);
    }

    public static boolean supports(ChecksumAlgorithm algorithm) {
        return switch (algorithm) {
            case CRC32, CRC32C, CRC64NVME -> true;
            case SHA1, SHA256 -> false;
        };
    }

    static byte[] toBytes(long crc, int sizeBytes) {
        byte[] all = ByteBuffer.allocate(Long.BYTES).putLong(crc).array();
        return Arrays.copyOfRange(all, Long.BYTES - sizeBytes, Long.BYTES);
    }

    public void append(byte[] pieceCrc, long pieceBytes) {
        long power = one >>> Byte.SIZE;
        for (long rest = pieceBytes; rest != 0; rest >>>= 1) {
            if ((rest & 1) != 0) {
                crc = multiply(crc, power);
            }
            power = multiply(power, power);
        }
        crc ^= new BigInteger(1, pieceCrc).longValue();
    }

    public byte[] value() {
        return toBytes(crc, sizeBytes);
    }

    private long multiply(long left, long right) {
        long product = 0;
        long shifted = right;
        for (long bit = one; bit != 0; bit >>>= 1) {
            if ((left & bit) != 0) {
                product ^= shifted;
            }
            shifted = (shifted >>> 1) ^ (-(shifted & 1) & reflectedPolynomial);
        }
        return product;
    }
}

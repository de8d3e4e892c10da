package io.onefold.objects;

import io.onefold.objects.internal.checksum.Digest;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The value of a checksum. */
public final class Checksum {
    private final ChecksumAlgorithm algorithm;
    private final byte[] value;
    private final int partCount;

    private Checksum(ChecksumAlgorithm algorithm, byte[] value, int partCount) {
        if (value.length != algorithm.sizeBytes()) {
            throw new IllegalArgumentException(
                    "a " + algorithm + " checksum has " + algorithm.sizeBytes() + " bytes, not " + value.length);
        }
        this.algorithm = algorithm;
        this.value = value.clone();
        this.partCount = partCount;
    }

    /**
     * A checksum of bytes; a CRC is big-endian.
     *
     * @throws IllegalArgumentException if the value's length is not the algorithm's
     */
    public static Checksum of(ChecksumAlgorithm algorithm, byte[] value) {
        return new Checksum(algorithm, value, 0);
    }

    /** Computes the checksum of {@code data}. */
    public static Checksum compute(ChecksumAlgorithm algorithm, byte[] data) {
        Digest digest = Digest.of(algorithm);
        digest.update(ByteBuffer.wrap(data));
        return of(algorithm, digest.finish());
    }

    /** A checksum of the checksums of {@code partCount} parts. */
    public static Checksum composite(ChecksumAlgorithm algorithm, byte[] value, int partCount) {
        if (partCount < 1) {
            throw new IllegalArgumentException("a composite checksum covers at least one part, not " + partCount);
        }
        return new Checksum(algorithm, value, partCount);
    }

    /** The algorithm. */
    public ChecksumAlgorithm algorithm() {
        return algorithm;
    }

    /** What it covers. */
    public ChecksumType type() {
        return partCount == 0 ? ChecksumType.FULL_OBJECT : ChecksumType.COMPOSITE;
    }

    /** A copy of the value. */
    public byte[] toBytes() {
        return value.clone();
    }

    /** The value as S3 writes it: Base64, and for a composite checksum a hyphen and the number of parts. */
    @Override
    public String toString() {
        String text = Base64.getEncoder().encodeToString(value);
        return partCount == 0 ? text : text + "-" + partCount;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Checksum that
                && algorithm == that.algorithm
                && partCount == that.partCount
                && Arrays.equals(value, that.value);
    }

    @Override
    public int hashCode() {
        return Objects.hash(algorithm, partCount, Arrays.hashCode(value));
    }
}

package io.onefold.balancer.internal.model;

import java.math.BigInteger;

/** Components per bytes, compared exactly: the inverse of a component's size. */
public record Ratio(int components, long bytes) implements Comparable<Ratio> {
    @Override
    public int compareTo(Ratio other) {
        int high = Long.compare(Math.multiplyHigh(components, other.bytes), Math.multiplyHigh(other.components, bytes));
        return high != 0 ? high : Long.compareUnsigned(components * other.bytes, other.components * bytes);
    }

    public int componentsIn(long capacityBytes, int most) {
        return scale(capacityBytes, components, bytes)
                .min(BigInteger.valueOf(most))
                .intValue();
    }

    public long bytesOf(int count) {
        return scale(bytes, count, components).longValueExact();
    }

    /** The part of a capacity that so many components fill. */
    public double share(int count, long capacityBytes) {
        return (double) bytes * count / ((double) components * capacityBytes);
    }

    private static BigInteger scale(long value, long numerator, long denominator) {
        return BigInteger.valueOf(value)
                .multiply(BigInteger.valueOf(numerator))
                .divide(BigInteger.valueOf(denominator));
    }
}

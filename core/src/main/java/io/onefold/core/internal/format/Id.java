package io.onefold.core.internal.format;

import java.util.HexFormat;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** 128 random bits that name a store, a device, a pack or a segment. */
public record Id(long high, long low) implements Comparable<Id> {

    private static final Pattern TEXT = Pattern.compile("[0-9a-f]{32}");

    public static Id random(RandomGenerator entropy) {
        return new Id(entropy.nextLong(), entropy.nextLong());
    }

    /** The id in a file's name, or null if the name is not an id followed by {@code suffix}. */
    public static @Nullable Id inFileName(String name, String suffix) {
        if (!name.endsWith(suffix)
                || !TEXT.matcher(name)
                        .region(0, name.length() - suffix.length())
                        .matches()) {
            return null;
        }
        return new Id(HexFormat.fromHexDigitsToLong(name, 0, 16), HexFormat.fromHexDigitsToLong(name, 16, 32));
    }

    public int firstByte() {
        return (int) (high >>> 56);
    }

    @Override
    public int compareTo(Id other) {
        return high != other.high ? Long.compare(high, other.high) : Long.compare(low, other.low);
    }

    @Override
    public String toString() {
        return HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
    }
}

package io.onefold.server.internal.cluster.control;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The keys of one group: those whose first bits are its number, lowest bit first. So a group's keys sort together, and
 * doubling the groups splits each in two and moves nothing.
 *
 * @param groups how many there are, a power of two
 */
public record Span(int group, int groups) {
    public static int groupOf(long firstBits, int groups) {
        return (int) Long.reverse(firstBits) & (groups - 1);
    }

    public boolean holds(long firstBits) {
        return groupOf(firstBits, groups) == group;
    }

    /** The least value of a key's first 64 bits, as an unsigned number. */
    public long first() {
        return Long.reverse(group);
    }

    public long last() {
        return first() | (-1L >>> Integer.numberOfTrailingZeros(groups));
    }

    /** The values that a key's first byte may have. */
    public List<Integer> firstBytes() {
        return IntStream.rangeClosed((int) (first() >>> 56), (int) (last() >>> 56))
                .boxed()
                .toList();
    }
}

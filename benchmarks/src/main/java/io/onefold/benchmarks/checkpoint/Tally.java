package io.onefold.benchmarks.checkpoint;

import io.onefold.core.checkpoint.Collectives;
import java.io.IOException;
import java.nio.ByteBuffer;

/** What a dump cost one rank, or several together. */
record Tally(long storedBytes, long sentBytes, long largestReceiveBytes) {
    static void barrier(Collectives ranks) throws IOException {
        ranks.allReduce(new byte[0], (lower, higher) -> lower);
    }

    Tally overAll(Collectives ranks) throws IOException {
        return decode(ranks.allReduce(
                encode(), (lower, higher) -> decode(lower).plus(decode(higher)).encode()));
    }

    private Tally plus(Tally other) {
        return new Tally(
                storedBytes + other.storedBytes,
                sentBytes + other.sentBytes,
                Math.max(largestReceiveBytes, other.largestReceiveBytes));
    }

    private byte[] encode() {
        return ByteBuffer.allocate(3 * Long.BYTES)
                .putLong(storedBytes)
                .putLong(sentBytes)
                .putLong(largestReceiveBytes)
                .array();
    }

    private static Tally decode(byte[] bytes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        return new Tally(buffer.getLong(), buffer.getLong(), buffer.getLong());
    }
}

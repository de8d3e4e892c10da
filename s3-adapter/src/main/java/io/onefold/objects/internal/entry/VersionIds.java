package io.onefold.objects.internal.entry;

import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStoreException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * A version's place among those of its key is its sequence number, which rises with each. An odd number, in hex, is
 * also the version's id. An even one marks the null version, and 0 the one from before versioning was enabled.
 */
public final class VersionIds {
    private static final Pattern ID = Pattern.compile("[0-7][0-9a-f]{14}[13579bdf]");

    private static final int CLOCK_SHIFT = 16;

    private VersionIds() {}

    /** It follows the clock, so that no id comes back in a bucket that was made again or salvaged. */
    public static long next(long last, Instant now, boolean isNull) {
        long even = Math.max((last | 1) + 1, now.toEpochMilli() << CLOCK_SHIFT);
        return isNull ? even : even + 1;
    }

    /** When a version was written, by a clock that never goes back. It is 0 for one from before versioning. */
    public static long millisOf(long sequence) {
        return sequence >> CLOCK_SHIFT;
    }

    public static boolean isNull(long sequence) {
        return sequence % 2 == 0;
    }

    public static String idOf(long sequence) {
        return isNull(sequence) ? ObjectInfo.NULL_VERSION : HexFormat.of().toHexDigits(sequence);
    }

    /** The sequence number of a version that is not the null one. */
    public static long sequenceOf(String versionId) throws ObjectStoreException {
        if (!ID.matcher(versionId).matches()) {
            throw new ObjectStoreException(
                    ObjectStoreException.Reason.INVALID_ARGUMENT, "that is not the id of a version");
        }
        return HexFormat.fromHexDigitsToLong(versionId);
    }

    /** What follows a noncurrent version's name in the table, so that the newest comes first. */
    static byte[] suffix(long sequence) {
        return ByteBuffer.allocate(Long.BYTES).putLong(~sequence).array();
    }
}

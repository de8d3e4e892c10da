package io.onefold.objects.internal.entry;

import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.sorted.Entry;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The sequence number of the null version that a key got while versioning was suspended, which finds it among any number
 * of others. It stays for as long as the key has any version, so that a listing can go on after one that was deleted.
 */
public final class NullPlace {
    private NullPlace() {}

    public static byte[] key(BucketEntry bucket, String key) {
        return Names.nullPlaces(bucket.id()).key(key);
    }

    public static Entry encode(BucketEntry bucket, String key, long sequence) {
        return new FieldWriter(Format.NULL_PLACE)
                .number(Field.SEQUENCE, sequence)
                .toEntry(key(bucket, key));
    }

    /** Without an entry, the null version can only be the one from before versioning was enabled. */
    public static long decode(@Nullable Entry entry) throws IOException {
        return entry == null ? 0 : new Fields(entry, Format.NULL_PLACE).number(Field.SEQUENCE);
    }
}

package io.onefold.objects.internal.entry;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.objects.internal.sorted.Keys;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * One section of the table's keys: a bucket's id, the section's number, a name, and perhaps a suffix.
 *
 * <p>A name is its UTF-8 bytes, each plus one, and then a zero. UTF-8 has no byte 0xFF, so this keeps the order of all
 * names, those with NUL too, and a name's entries stay together whatever their suffixes.
 */
public final class Names {
    private static final long NO_BUCKET = 0;
    private static final int NAME_OFFSET = Long.BYTES + 1;

    public static final Names COUNTERS = new Names(NO_BUCKET, 0);
    public static final Names BUCKETS = new Names(NO_BUCKET, 1);

    public static final Names USERS = new Names(NO_BUCKET, 2);
    public static final Names KEYS = new Names(NO_BUCKET, 3);
    /** Only in the logs of a cluster's ranges. */
    public static final Names TALLIES = new Names(NO_BUCKET, 4);

    /** These two hold {@link Errand}s, which outlive their buckets. */
    public static final Names TOMBSTONES = new Names(NO_BUCKET, 5);

    public static final Names REMINDERS = new Names(NO_BUCKET, 6);

    private final long bucketId;
    private final int section;

    private Names(long bucketId, int section) {
        this.bucketId = bucketId;
        this.section = section;
    }

    public static Names annex(long bucketId) {
        return new Names(bucketId, 0);
    }

    /** Current objects alone, so that a listing of them steps over nothing. */
    public static Names objects(long bucketId) {
        return new Names(bucketId, 1);
    }

    /** Noncurrent versions, and all delete markers. */
    public static Names versions(long bucketId) {
        return new Names(bucketId, 2);
    }

    /** Orders the keys of two sections by their names and suffixes. */
    public static int compareNames(byte[] left, byte[] right) {
        return Arrays.compareUnsigned(left, NAME_OFFSET, left.length, right, NAME_OFFSET, right.length);
    }

    public static Names uploads(long bucketId) {
        return new Names(bucketId, 3);
    }

    public static Names parts(long bucketId) {
        return new Names(bucketId, 4);
    }

    /** See {@link NullPlace}. */
    public static Names nullPlaces(long bucketId) {
        return new Names(bucketId, 5);
    }

    /** What all of a bucket's sections start with. */
    public static byte[] bucketPrefix(long bucketId) {
        return ByteBuffer.allocate(Long.BYTES).putLong(bucketId).array();
    }

    public static long bucketIdOf(byte[] key) {
        return ByteBuffer.wrap(key).getLong();
    }

    public boolean holds(byte[] key) {
        return Keys.startsWith(key, prefix(""));
    }

    public static String nameOf(byte[] key) {
        int end = NAME_OFFSET;
        while (key[end] != 0) {
            end++;
        }
        byte[] name = new byte[end - NAME_OFFSET];
        for (int i = 0; i < name.length; i++) {
            name[i] = (byte) (key[NAME_OFFSET + i] - 1);
        }
        return new String(name, UTF_8);
    }

    /** The key of this name, which is also the start of its keys that have a suffix. */
    public byte[] key(String name) {
        return encode(name, 1);
    }

    public byte[] key(String name, String suffix) {
        return Keys.concat(key(name), suffix.getBytes(UTF_8));
    }

    /** The start of the keys of all the names that start with this text. */
    public byte[] prefix(String text) {
        return encode(text, 0);
    }

    private byte[] encode(String text, int zeros) {
        byte[] bytes = text.getBytes(UTF_8);
        byte[] key = new byte[NAME_OFFSET + bytes.length + zeros];
        ByteBuffer.wrap(key).putLong(bucketId).put((byte) section);
        for (int i = 0; i < bytes.length; i++) {
            key[NAME_OFFSET + i] = (byte) (bytes[i] + 1);
        }
        return key;
    }
}

package io.onefold.objects.internal.sorted;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Keys are byte strings in unsigned order. */
public final class Keys {
    private Keys() {}

    /** The key that comes before all others. */
    public static byte[] first() {
        return new byte[0];
    }

    public static int compare(byte[] left, byte[] right) {
        return Arrays.compareUnsigned(left, right);
    }

    /** Whether {@code key} comes before {@code end}, where null is after every key. */
    public static boolean before(byte[] key, byte @Nullable [] end) {
        return end == null || compare(key, end) < 0;
    }

    public static boolean startsWith(byte[] key, byte[] prefix) {
        return key.length >= prefix.length && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length);
    }

    /** The least key that comes after all those that start with {@code prefix}, which has a byte other than 0xFF. */
    public static byte[] pastPrefix(byte[] prefix) {
        int length = prefix.length;
        while (prefix[length - 1] == -1) {
            length--;
        }
        byte[] end = Arrays.copyOf(prefix, length);
        end[length - 1]++;
        return end;
    }

    /** The least key after this one. */
    public static byte[] next(byte[] key) {
        return Arrays.copyOf(key, key.length + 1);
    }

    public static byte[] concat(byte[] head, byte[] tail) {
        byte[] key = Arrays.copyOf(head, head.length + tail.length);
        System.arraycopy(tail, 0, key, head.length, tail.length);
        return key;
    }
}

package io.onefold.objects.internal.range;

import io.onefold.objects.internal.entry.Names;
import java.util.Arrays;

/**
 * Where a key stands among the ranges. Its place is the key without its section, so one name's entries are neighbours. What
 * belongs to no bucket, and a bucket's annex, has no place but is in the catalog.
 */
final class Places {
    private static final int SECTION = Long.BYTES;

    private Places() {}

    static boolean isInCatalog(byte[] key) {
        return key.length <= SECTION || key[SECTION] == 0 || Names.bucketIdOf(key) == 0;
    }

    static byte[] of(byte[] key) {
        byte[] place = Arrays.copyOf(key, key.length - 1);
        System.arraycopy(key, SECTION + 1, place, SECTION, place.length - SECTION);
        return place;
    }

    /** The place where the key's name starts, at which a range may. */
    static byte[] ofName(byte[] key) {
        return of(Names.objects(Names.bucketIdOf(key)).key(Names.nameOf(key)));
    }

    /** The key that has this place in the section of {@code sibling}. */
    static byte[] keyAt(byte[] place, byte[] sibling) {
        byte[] key = Arrays.copyOf(place, place.length + 1);
        key[SECTION] = sibling[SECTION];
        System.arraycopy(place, SECTION, key, SECTION + 1, place.length - SECTION);
        return key;
    }

    static byte[] sectionOf(byte[] key) {
        return Arrays.copyOf(key, SECTION + 1);
    }
}

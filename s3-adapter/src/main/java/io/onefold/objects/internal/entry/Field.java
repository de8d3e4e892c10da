package io.onefold.objects.internal.entry;

import org.jspecify.annotations.Nullable;

/**
 * The tagged fields of all values. A reader that does not know an odd tag must refuse the value, and may skip an even
 * one. docs/objects.md lists the tags that are set aside.
 */
enum Field {
    ID(1),
    TIME(3),
    USAGE(5),
    SIZE(7),
    MD5(9),
    DATA(11),
    CHECKSUM(13),
    METADATA(15),
    PART_COUNT(17),
    PART_TABLE(19),
    CHECKSUM_PLAN(21),
    UPLOAD_ID(2);

    private static final @Nullable Field[] BY_TAG = new Field[32];

    static {
        for (Field field : values()) {
            BY_TAG[field.tag] = field;
        }
    }

    final int tag;

    Field(int tag) {
        this.tag = tag;
    }

    static @Nullable Field withTag(int tag) {
        return tag < BY_TAG.length ? BY_TAG[tag] : null;
    }
}

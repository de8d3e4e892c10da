package io.onefold.objects.internal.entry;

import org.jspecify.annotations.Nullable;

/**
 * The tagged fields of all values. A reader that does not know an odd tag must refuse the value, and may skip an even
 * one. docs/objects-format.md says what each holds.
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
    SEQUENCE(23),
    DELETE_MARKER(25),
    RETENTION(27),
    LEGAL_HOLD(29),
    OWNER(31),
    KEY_CHECK(33),
    TIER(35),
    ACL(37),
    TAGS(39),
    INITIATOR(41),
    VERSIONING(43),
    OBJECT_LOCK(45),
    QUOTA(47),
    ANNEX(49),
    RULE(51),
    EXPIRY_DATE(53),
    LARGER_THAN(55),
    SMALLER_THAN(57),
    KEY_IDS(59),
    SECRET(61),
    NOTE(63),
    TRANSITIONS(65),
    UPLOAD_ID(2);

    private static final @Nullable Field[] BY_TAG = new Field[128];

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

package io.onefold.objects;

/** S3's limits, which the object store enforces. */
public final class Limits {
    /** The longest key, in UTF-8. */
    public static final int MAX_KEY_BYTES = 1024;

    /** The most user metadata on an object: its names and values together, in UTF-8. */
    public static final int MAX_USER_METADATA_BYTES = 2048;

    /** The most that an object's content headers hold together, in UTF-8. */
    public static final int MAX_CONTENT_HEADER_BYTES = 8192;

    /** The highest part number. */
    public static final int MAX_PARTS = 10_000;

    /** The least size of every part of an object but the last. */
    public static final long MIN_PART_BYTES = 5L << 20;

    /** The largest part. */
    public static final long MAX_PART_BYTES = 5L << 30;

    /** The most entries and common prefixes on a page of a listing. */
    public static final int MAX_PAGE_ENTRIES = 1000;

    /** The most keys in one {@link ObjectStore#deleteAll}. */
    public static final int MAX_DELETE_KEYS = 1000;

    /** The most tags on a version, or in a lifecycle rule's filter. */
    public static final int MAX_OBJECT_TAGS = 10;

    /** The longest key of a tag, in UTF-16 characters. */
    public static final int MAX_TAG_KEY_CHARACTERS = 128;

    /** The longest value of a tag, in UTF-16 characters. */
    public static final int MAX_TAG_VALUE_CHARACTERS = 256;

    /** The most lifecycle rules of a bucket. */
    public static final int MAX_LIFECYCLE_RULES = 1000;

    /** The most keys of a user. */
    public static final int MAX_USER_KEYS = 10;

    private Limits() {}
}

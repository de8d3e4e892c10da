package io.onefold.objects;

/** Whether a bucket keeps the versions of its objects. */
public enum Versioning {
    /** A write replaces the object, and a deletion removes it. A bucket cannot return to this. */
    OFF,
    /** A write adds a version, and a deletion adds a delete marker. */
    ENABLED,
    /** A write or a deletion replaces the key's {@linkplain ObjectInfo#NULL_VERSION null version}; the others stay. */
    SUSPENDED
}

package io.onefold.objects.internal.entry;

import io.onefold.objects.ObjectInfo;

/**
 * What a bucket holds.
 *
 * @param objects its current objects
 * @param versions its noncurrent versions and delete markers
 * @param sizeBytes the size of both
 */
public record Usage(long objects, long versions, long sizeBytes, long uploadBytes) {
    public static final Usage NONE = new Usage(0, 0, 0, 0);

    /** With {@code count} more of this version, where -1 takes it away. */
    public Usage plus(int count, ObjectInfo version, boolean isCurrent) {
        return new Usage(
                objects + (isCurrent ? count : 0),
                versions + (isCurrent ? 0 : count),
                sizeBytes + count * version.sizeBytes(),
                uploadBytes);
    }

    /** With {@code count} times the other, where -1 takes it away. */
    public Usage plus(int count, Usage other) {
        return new Usage(
                objects + count * other.objects,
                versions + count * other.versions,
                sizeBytes + count * other.sizeBytes,
                uploadBytes + count * other.uploadBytes);
    }

    public Usage plusUploaded(long bytes) {
        return new Usage(objects, versions, sizeBytes, uploadBytes + bytes);
    }

    /** What a quota limits. */
    public long givenBytes() {
        return sizeBytes + uploadBytes;
    }
}

package io.onefold.objects;

/** What a checksum covers. Each constant has the name that S3 gives it. */
public enum ChecksumType {
    /** The bytes themselves. A multipart upload can have this only with a CRC. */
    FULL_OBJECT,
    /** The checksums of the parts, one after another. This is an upload's default, but CRC64NVME cannot have it. */
    COMPOSITE
}

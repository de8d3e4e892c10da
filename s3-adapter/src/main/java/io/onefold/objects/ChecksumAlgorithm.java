package io.onefold.objects;

/** The checksums that an object can carry beside its MD5. Each constant has the name that S3 gives it. */
public enum ChecksumAlgorithm {
    CRC32(4),
    CRC32C(4),
    CRC64NVME(8),
    SHA1(20),
    SHA256(32);

    private final int sizeBytes;

    ChecksumAlgorithm(int sizeBytes) {
        this.sizeBytes = sizeBytes;
    }

    /** The length of its values. */
    public int sizeBytes() {
        return sizeBytes;
    }
}

package io.onefold.objects;

/** An AES-256 key that the caller holds, as in S3's SSE-C. It is never stored, and what it encrypts never deduplicates. */
public final class CustomerKey {
    private static final int BYTES = 32;

    private final byte[] bytes;

    private CustomerKey(byte[] bytes) {
        this.bytes = bytes;
    }

    /**
     * A key of 32 random bytes.
     *
     * @throws IllegalArgumentException if there are more or fewer
     */
    public static CustomerKey of(byte[] bytes) {
        if (bytes.length != BYTES) {
            throw new IllegalArgumentException("a customer's key has " + BYTES + " bytes, not " + bytes.length);
        }
        return new CustomerKey(bytes.clone());
    }

    /** A copy of the key. */
    public byte[] toBytes() {
        return bytes.clone();
    }
}

package io.onefold.s3.internal.post;

/** The sizes that a file may have, with both ends. */
record SizeRange(long minBytes, long maxBytes) {
    static final SizeRange ANY = new SizeRange(0, Long.MAX_VALUE);

    SizeRange and(SizeRange other) {
        return new SizeRange(Math.max(minBytes, other.minBytes), Math.min(maxBytes, other.maxBytes));
    }
}

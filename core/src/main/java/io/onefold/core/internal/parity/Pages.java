package io.onefold.core.internal.parity;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import org.jspecify.annotations.Nullable;

/** The unit of damage in a set's own files: bytes, and a checksum that also covers where they belong. */
final class Pages {
    static final int CHECKSUM_BYTES = Integer.BYTES;

    private Pages() {}

    /** A map's copies are all file 0, and the parity files count from 1. */
    static int checksum(Bytes page, Id set, int file, long number) {
        return new ByteSink()
                .id(set)
                .u8(file)
                .fixed(number, Long.BYTES)
                .i32(page.crc32c())
                .view()
                .crc32c();
    }

    /** What comes before the checksum, or null if that does not match. */
    static @Nullable Bytes open(@Nullable Bytes stored, Id set, int file, long number) {
        if (stored == null || stored.length() < CHECKSUM_BYTES) {
            return null;
        }
        Bytes page = stored.slice(0, stored.length() - CHECKSUM_BYTES);
        return checksum(page, set, file, number)
                        == stored.slice(page.length(), CHECKSUM_BYTES).buffer().getInt()
                ? page
                : null;
    }
}

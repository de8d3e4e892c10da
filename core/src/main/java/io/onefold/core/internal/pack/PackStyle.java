package io.onefold.core.internal.pack;

import io.onefold.core.CorruptDataException;
import java.util.Arrays;

/** What a pack holds, which sets the size of its frames. Compaction keeps the styles apart. */
public enum PackStyle {
    /** Streams, which are mostly read in order. */
    BULK(0, 256 << 10),
    /** The data of small writes, which is read a block at a time. */
    SMALL_WRITES(1, 48 << 10),
    METADATA(2, 48 << 10);

    private final int code;
    private final int frameBytes;

    PackStyle(int code, int frameBytes) {
        this.code = code;
        this.frameBytes = frameBytes;
    }

    int code() {
        return code;
    }

    public int frameBytes() {
        return frameBytes;
    }

    static PackStyle of(int code) throws CorruptDataException {
        return Arrays.stream(values())
                .filter(style -> style.code == code)
                .findAny()
                .orElseThrow(() -> new CorruptDataException("a pack is of the unknown style " + code));
    }
}

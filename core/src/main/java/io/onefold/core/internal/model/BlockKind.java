package io.onefold.core.internal.model;

import io.onefold.core.CorruptDataException;

/** What a block is for. It is part of the address, so a user's bytes never pass for a block with references. */
public enum BlockKind {
    DATA(0),
    BLOB_NODE(1),
    METADATA(2);

    private final int code;

    BlockKind(int code) {
        this.code = code;
    }

    public int code() {
        return code;
    }

    public static BlockKind of(int code) throws CorruptDataException {
        return switch (code) {
            case 0 -> DATA;
            case 1 -> BLOB_NODE;
            case 2 -> METADATA;
            default -> throw new CorruptDataException("a block is of the unknown kind " + code);
        };
    }
}

package io.onefold.it.reader;

/** What the reader came across, so that a test can tell which parts of the format it has covered. */
enum Met {
    DOUBLED_FRAGMENT,
    SEVERAL_STRIPES,
    PARITY_DECODING,
    REMOVED_PACK,
    SEALED_PIECE,
    RAW_FRAME,
    ZSTD_FRAME,
    BLOCK_IN_PACK,
    BLOCK_IN_SEGMENT,
    DELTA,
    BLOB_NODE,
    LITERAL_IN_NODE,
    INLINE_DATA,
    ZEROS,
    TREE,
    BRANCH,
    RUN,
    LOG,
    LOG_BLOCK_OF_64_LINKS,
    DROPPED_PREFIX,
    DELETION,
    TABLE_OF_PARTS,
    CUSTOMER_KEY
}

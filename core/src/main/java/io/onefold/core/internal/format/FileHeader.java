package io.onefold.core.internal.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.onefold.core.CorruptDataException;
import io.onefold.core.ForeignFileException;
import io.onefold.core.FormatTooNewException;
import io.onefold.core.OnefoldException;

/**
 * The start of every file in a store. Its own layout never changes, so any release can tell a damaged file from one that
 * is too new and from one of another store.
 */
public record FileHeader(Type type, Id store, Id file) {
    public static final int BYTES = 54;

    private static final Bytes MAGIC = Bytes.of("ONEFOLD".getBytes(US_ASCII));
    private static final int VERSION = 1;

    /** A bit for each addition that a reader must know. Version 1 as such needs none. */
    private static final long KNOWN_FEATURES = 0;

    /** What a file holds. */
    public enum Type {
        DESCRIPTOR('S'),
        DATA_PACK('D'),
        METADATA_PACK('M'),
        SEGMENT('L'),
        REMOVALS('R'),
        INDEX('I'),
        NODE('N'),
        JOURNAL('J'),
        TIER_CONTAINER('C'),
        TIER_RECORDS('T'),
        PARITY_MAP('A'),
        PARITY('P');

        private final char letter;

        Type(char letter) {
            this.letter = letter;
        }
    }

    public Bytes encode() {
        return new ByteSink()
                .bytes(MAGIC)
                .u8(type.letter)
                .fixed(VERSION, 2)
                .fixed(KNOWN_FEATURES, 8)
                .id(store)
                .id(file)
                .checksum()
                .view();
    }

    /** Reads the header at the start of {@code bytes}, which come from the file called {@code name}. */
    public static FileHeader decode(Bytes bytes, String name) throws OnefoldException {
        if (bytes.length() < BYTES || !bytes.slice(0, MAGIC.length()).buffer().equals(MAGIC.buffer())) {
            throw new CorruptDataException(name + " is damaged: it does not start as Onefold's files do");
        }
        ByteSource source = ByteSource.checked(bytes.slice(0, BYTES), "the header of " + name);
        source.bytes(MAGIC.length());
        int letter = source.u8();
        long version = source.fixed(2);
        long unknownFeatures = source.fixed(8) & ~KNOWN_FEATURES;
        for (Type type : Type.values()) {
            if (type.letter == letter && version <= VERSION && unknownFeatures == 0) {
                return new FileHeader(type, source.id(), source.id());
            }
        }
        throw new FormatTooNewException(
                "%s was written by a newer Onefold (format %d, unknown features 0x%x): upgrade to open it"
                        .formatted(name, version, unknownFeatures));
    }

    /** Checks that this is the file that its place in the store says it is. */
    public void requireIdentity(Id expectedStore, Id expectedFile, String name) throws OnefoldException {
        if (!store.equals(expectedStore)) {
            throw new ForeignFileException("%s belongs to store %s, not to this one (%s): move it out of this folder"
                    .formatted(name, store, expectedStore));
        }
        if (!file.equals(expectedFile)) {
            throw new CorruptDataException(name + " has the contents of another file, " + file);
        }
    }
}

package io.onefold.core.internal.crypto;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.Bytes;
import java.nio.ByteBuffer;

/** Hides and authenticates pieces of one file, each bound to a label that says where it belongs. */
public interface Seal {
    /** Leaves the bytes as they are. */
    Seal NONE = new Seal() {
        @Override
        public int overheadBytes() {
            return 0;
        }

        @Override
        public Bytes close(byte[] label, Bytes plain) {
            return plain;
        }

        @Override
        public Bytes open(byte[] label, Bytes sealed) {
            return sealed;
        }
    };

    static byte[] label(long number) {
        return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
    }

    int overheadBytes();

    Bytes close(byte[] label, Bytes plain);

    Bytes open(byte[] label, Bytes sealed) throws CorruptDataException;
}

package io.onefold.core.internal.schedule;

import java.nio.ByteBuffer;
import java.util.List;

/** Computes digests on the calling thread. It is what all devices are held against. */
public interface Digester {
    /** 32 bytes for each chunk. The chunks' positions stay as they are. */
    byte[] digest(byte[] prefix, List<ByteBuffer> chunks);
}

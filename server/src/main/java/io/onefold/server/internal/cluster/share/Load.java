package io.onefold.server.internal.cluster.share;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.server.internal.cluster.rpc.Wire;

/** What a node reports of its CPU and GPUs. */
record Load(double freeShare, int concurrentBatches, boolean hasGpu) {
    private static final int STEPS = 255;

    void writeTo(ByteSink sink) {
        Wire.flag(sink.u8((int) Math.round(freeShare * STEPS)).varint(concurrentBatches), hasGpu);
    }

    static Load readFrom(ByteSource source) throws CorruptDataException {
        return new Load((double) source.u8() / STEPS, source.varint(Integer.MAX_VALUE), Wire.flag(source));
    }
}

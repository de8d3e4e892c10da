package io.onefold.tiering.internal.flow;

import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.tiering.internal.cloud.Sink;
import io.onefold.tiering.internal.format.Coding;
import java.io.IOException;

/** Records of one kind on their way between steps. Its number is its own within a flow. */
public record Channel<T>(int number, Coding<T> coding) {
    void decode(Bytes chunk, Sink<T> records) throws IOException {
        ByteSource source = new ByteSource(chunk);
        while (source.remaining() > 0) {
            records.accept(coding.reader().read(source));
        }
    }
}

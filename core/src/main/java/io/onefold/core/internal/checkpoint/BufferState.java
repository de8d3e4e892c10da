package io.onefold.core.internal.checkpoint;

import io.onefold.core.internal.checkpoint.State.Span;
import io.onefold.core.internal.format.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** State in the caller's buffers, whose positions and limits are left alone. */
public final class BufferState implements State {
    private final List<ByteBuffer> buffers;

    public BufferState(List<ByteBuffer> buffers) {
        this.buffers = buffers.stream().map(ByteBuffer::slice).toList();
    }

    public static BufferState allocate(List<Integer> sizes, IntFunction<ByteBuffer> allocator) {
        List<ByteBuffer> buffers = new ArrayList<>();
        for (int size : sizes) {
            ByteBuffer buffer = allocator.apply(size);
            if (buffer.remaining() < size) {
                throw new IllegalArgumentException(
                        "buffer " + buffers.size() + " needs " + size + " bytes, and has " + buffer.remaining());
            }
            buffers.add(buffer.slice(buffer.position(), size));
        }
        return new BufferState(buffers);
    }

    @Override
    public List<Integer> sizes() {
        return buffers.stream().map(ByteBuffer::capacity).toList();
    }

    /** A copy, so that what is hashed is what is stored even if the caller writes to the buffer. */
    @Override
    public Bytes read(Span span) {
        byte[] bytes = new byte[span.length()];
        buffers.get(span.region()).get(span.offset(), bytes);
        return Bytes.of(bytes);
    }

    @Override
    public void write(Span span, Bytes bytes) {
        buffers.get(span.region()).put(span.offset(), bytes.array(), bytes.offset(), bytes.length());
    }

    @Override
    public List<ByteBuffer> finish() {
        return buffers;
    }

    @Override
    public void close() {}
}

package io.onefold.core.internal.compress;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdDictContentType;
import io.onefold.core.internal.format.Bytes;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One thread's use of Zstandard. Data passes through direct buffers, because handing an array to native code holds up
 * the garbage collector, which on Java 21 can end in a spurious OutOfMemoryError.
 */
final class ZstdContext {

    private final ZstdCompressCtx compressor = new ZstdCompressCtx();
    private final ZstdDecompressCtx decompressor = new ZstdDecompressCtx();
    private ByteBuffer input = ByteBuffer.allocateDirect(0);
    private ByteBuffer output = ByteBuffer.allocateDirect(0);

    Bytes compress(Bytes plain, @Nullable Bytes base, int level) {
        compressor.reset();
        compressor.setLevel(level).setContentSize(false);
        if (base != null) {
            // Filling the tables for the base takes longer than compressing. A quarter of the usual size costs deltas
            // 1%.
            int tableBits = Math.clamp(31 - Integer.numberOfLeadingZeros(base.length() * 2 / 3), 14, 17);
            compressor.setHashLog(tableBits).setChainLog(tableBits - 1);
            // Raw content, or a base that starts with the dictionary magic number would be parsed as one.
            compressor.loadDict(base.toArray(), ZstdDictContentType.RAW_CONTENT);
        }
        int bound = (int) Zstd.compressBound(plain.length());
        prepare(plain, bound);
        return result(compressor.compressDirectByteBuffer(output, 0, bound, input, 0, plain.length()));
    }

    Bytes decompress(Bytes stored, @Nullable Bytes base, int maxLength) {
        decompressor.reset();
        if (base != null) {
            decompressor.loadDict(base.toArray(), ZstdDictContentType.RAW_CONTENT);
        }
        prepare(stored, maxLength);
        return result(decompressor.decompressDirectByteBuffer(output, 0, maxLength, input, 0, stored.length()));
    }

    private void prepare(Bytes source, int outputBytes) {
        input = withRoom(input, source.length()).put(0, source.array(), source.offset(), source.length());
        output = withRoom(output, outputBytes);
    }

    private static ByteBuffer withRoom(ByteBuffer buffer, int bytes) {
        return buffer.capacity() > bytes ? buffer : ByteBuffer.allocateDirect(bytes + bytes / 2 + 1);
    }

    private Bytes result(int length) {
        byte[] copy = new byte[length];
        output.get(0, copy);
        return Bytes.of(copy);
    }

    void close() {
        compressor.close();
        decompressor.close();
    }
}

package io.onefold.gpu.internal.device;

import static io.onefold.gpu.internal.driver.Driver.WARP;

import io.onefold.gpu.internal.driver.Driver;
import io.onefold.gpu.internal.driver.DriverException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * How chunks lie in a buffer for {@code fingerprint.cu}: a header, a table of offsets and lengths, the chunks, and room for
 * the digests. The table has the longest first, so that the threads of a warp end together.
 */
public final class Layout {
    public static final int DIGEST_BYTES = 32;

    private static final int LINE_BYTES = 128;
    private static final int HEADER_BYTES = 128;
    private static final int PREFIX_LENGTH_AT = 64;
    private static final int DIGESTS_OFFSET_AT = 68;
    private static final int ENTRY_BYTES = 8;
    /** The bus carries each piece while the next is being filled. */
    private static final int PIECE_BYTES = 4 << 20;

    private final List<ByteBuffer> chunks;
    private final int warps;
    private final int[] offsets;
    private final int[] longestFirst;
    private final int digestsOffset;

    /** There is at least one chunk, and all fit in a buffer. */
    public Layout(List<ByteBuffer> chunks) {
        this.chunks = chunks;
        this.warps = Math.ceilDiv(chunks.size(), WARP);
        this.offsets = new int[chunks.size()];
        long[] byLength = new long[chunks.size()];
        int offset = HEADER_BYTES + warps * WARP * ENTRY_BYTES;
        for (int i = 0; i < offsets.length; i++) {
            offsets[i] = offset;
            offset = Math.toIntExact(offset + aligned(chunks.get(i)));
            byLength[i] = ((long) -chunks.get(i).remaining() << 32) | i;
        }
        this.digestsOffset = offset;
        Arrays.sort(byLength);
        this.longestFirst = Arrays.stream(byLength).mapToInt(key -> (int) key).toArray();
    }

    /** The size of the buffer that holds all of these. */
    public static long bytesFor(List<ByteBuffer> chunks) {
        return overhead(chunks.size())
                + chunks.stream().mapToLong(Layout::aligned).sum();
    }

    /** How many of these, from the first on, a buffer holds. */
    public static int countFitting(List<ByteBuffer> chunks, long capacity) {
        long bytes = 0;
        for (int count = 0; count < chunks.size(); count++) {
            bytes += aligned(chunks.get(count));
            if (overhead(count + 1) + bytes > capacity) {
                return count;
            }
        }
        return chunks.size();
    }

    /** Fills the buffer and starts to copy it to the device. */
    public void send(byte[] prefix, Driver.Buffer buffer, Driver.Stream stream) throws DriverException {
        ByteBuffer host = buffer.host();
        host.put(0, prefix).putInt(PREFIX_LENGTH_AT, prefix.length).putInt(DIGESTS_OFFSET_AT, digestsOffset);
        for (int row = 0; row < warps * WARP; row++) {
            boolean used = row < offsets.length;
            int entry = HEADER_BYTES + row * ENTRY_BYTES;
            host.putInt(entry, used ? offsets[longestFirst[row]] : 0);
            host.putInt(
                    entry + Integer.BYTES, used ? chunks.get(longestFirst[row]).remaining() : 0);
        }
        int sent = 0;
        for (int i = 0; i < offsets.length; i++) {
            if (offsets[i] - sent >= PIECE_BYTES) {
                stream.copyIn(buffer, sent, offsets[i] - sent);
                sent = offsets[i];
            }
            ByteBuffer chunk = chunks.get(i);
            host.put(offsets[i], chunk, chunk.position(), chunk.remaining());
        }
        if (sent < digestsOffset) {
            stream.copyIn(buffer, sent, digestsOffset - sent);
        }
    }

    public void launch(Driver.Buffer buffer, Driver.Stream stream) throws DriverException {
        stream.launch(buffer, warps);
    }

    /** Waits for the digests, and puts them in the chunks' order, that of the first at place {@code first}. */
    public void receive(Driver.Buffer buffer, Driver.Stream stream, byte[] digests, int first) throws DriverException {
        stream.copyOut(buffer, digestsOffset, offsets.length * DIGEST_BYTES);
        stream.await();
        for (int row = 0; row < offsets.length; row++) {
            int place = first + longestFirst[row];
            buffer.host().get(digestsOffset + row * DIGEST_BYTES, digests, place * DIGEST_BYTES, DIGEST_BYTES);
        }
    }

    private static long overhead(int chunkCount) {
        return HEADER_BYTES + (long) Math.ceilDiv(chunkCount, WARP) * WARP * (ENTRY_BYTES + DIGEST_BYTES);
    }

    private static long aligned(ByteBuffer chunk) {
        return (long) Math.ceilDiv(chunk.remaining(), LINE_BYTES) * LINE_BYTES;
    }
}

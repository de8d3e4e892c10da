package io.onefold.gpu.internal.tool;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.onefold.core.spi.FingerprintDevice.Answer;
import io.onefold.gpu.internal.device.Layout;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/** A batch whose digests are known. */
final class Sample {
    private static final int PATIENCE_SECONDS = 60;

    final byte[] prefix;
    final List<ByteBuffer> chunks;
    final long bytes;
    private final byte[] expected;

    /** With the digests that the JDK gives. */
    Sample(byte[] prefix, List<ByteBuffer> chunks) {
        this(prefix, chunks, digests(prefix, chunks));
    }

    Sample(byte[] prefix, List<ByteBuffer> chunks, byte[] expected) {
        this.prefix = prefix;
        this.chunks = chunks;
        this.bytes = chunks.stream().mapToLong(ByteBuffer::remaining).sum();
        this.expected = expected;
    }

    static byte[] digests(byte[] prefix, List<ByteBuffer> chunks) {
        try {
            MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
            ByteBuffer digests = ByteBuffer.allocate(chunks.size() * Layout.DIGEST_BYTES);
            for (ByteBuffer chunk : chunks) {
                sha256.update(prefix);
                sha256.update(chunk.duplicate());
                digests.put(sha256.digest());
            }
            return digests.array();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    void verify(byte[] digests) throws IOException {
        int mismatch = Arrays.mismatch(expected, digests);
        if (mismatch >= 0) {
            int length = chunks.get(mismatch / Layout.DIGEST_BYTES).remaining();
            throw new IOException("a chunk of " + length + " bytes got a wrong digest");
        }
    }

    void verify(Future<Answer> answer) throws IOException {
        try {
            verify(answer.get(PATIENCE_SECONDS, SECONDS).digests());
        } catch (ExecutionException e) {
            throw new IOException(
                    e.getCause() == null ? e.toString() : e.getCause().getMessage(), e);
        } catch (TimeoutException e) {
            throw new IOException("there was no answer in " + PATIENCE_SECONDS + " seconds", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }
}

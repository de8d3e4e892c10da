package io.onefold.s3.internal.post;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;

/** Splits a multipart body as it arrives. As a stream, it is the current part; at first, the text before any part. */
final class MultipartInput extends InputStream {
    private static final int BUFFER_BYTES = 32 << 10;
    private static final int MAX_LINE_BYTES = 4 << 10;

    private final InputStream source;
    private final byte[] delimiter;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int start;
    private int end;

    /** The buffer up to here is known to belong to the current part. */
    private int partEnd;

    private long allowanceBytes;
    private boolean counting = true;

    /**
     * Makes a reader.
     *
     * @param allowanceBytes how much may be read apart from the parts that are {@linkplain #exemptPart exempt}
     */
    MultipartInput(InputStream source, String boundary, int allowanceBytes) {
        this.source = source;
        this.delimiter = ("\r\n--" + boundary).getBytes(ISO_8859_1);
        // The first delimiter may lack its line break, so the body is read as if one came before it.
        buffer[end++] = '\r';
        buffer[end++] = '\n';
        this.allowanceBytes = (long) allowanceBytes + end;
    }

    /** Lets the current part be of any size. */
    void exemptPart() {
        counting = false;
    }

    /** Moves to the next part and returns its Content-Disposition. After the last one, reads the body to its end. */
    Optional<String> nextPart() throws IOException {
        while (fillPart()) {
            take(partEnd - start);
        }
        counting = true;
        take(delimiter.length);
        require(2);
        if (buffer[start] == '-' && buffer[start + 1] == '-') {
            do {
                take(end - start);
            } while (fill());
            return Optional.empty();
        }
        if (!readLine().isBlank()) {
            throw malformed("a line starts with the boundary and goes on");
        }
        String disposition = "";
        for (String line = readLine(); !line.isEmpty(); line = readLine()) {
            String[] header = line.split(":", 2);
            if (header.length == 2 && header[0].equalsIgnoreCase("content-disposition")) {
                disposition = header[1];
            }
        }
        return Optional.of(disposition);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        if (!fillPart()) {
            return -1;
        }
        int count = Math.min(length, partEnd - start);
        System.arraycopy(buffer, start, target, offset, count);
        take(count);
        return count;
    }

    /** Returns whether the part has more bytes. If not, the buffer starts with the delimiter. */
    private boolean fillPart() throws IOException {
        if (partEnd > start) {
            return true;
        }
        require(delimiter.length);
        int lastStart = end - delimiter.length;
        int at = start;
        while (at <= lastStart
                && (buffer[at] != '\r'
                        || !Arrays.equals(buffer, at, at + delimiter.length, delimiter, 0, delimiter.length))) {
            at++;
        }
        partEnd = at;
        return partEnd > start;
    }

    /** A line without its end, with one character for each byte. */
    private String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        while (line.length() <= MAX_LINE_BYTES) {
            require(2);
            if (buffer[start] == '\r' && buffer[start + 1] == '\n') {
                take(2);
                return line.toString();
            }
            line.append((char) (buffer[start] & 0xFF));
            take(1);
        }
        throw malformed("a part's header is longer than 4 KiB");
    }

    private void take(int count) throws S3Error {
        start += count;
        allowanceBytes -= counting ? count : 0;
        if (allowanceBytes < 0) {
            throw PostForm.tooLarge();
        }
    }

    private void require(int count) throws IOException {
        while (end - start < count) {
            if (!fill()) {
                throw malformed("it ends before its closing boundary");
            }
        }
    }

    private boolean fill() throws IOException {
        System.arraycopy(buffer, start, buffer, 0, end - start);
        end -= start;
        start = 0;
        partEnd = 0;
        int count = source.read(buffer, end, buffer.length - end);
        end += Math.max(count, 0);
        return count >= 0;
    }

    static S3Error malformed(String reason) {
        return ErrorCode.MALFORMED_POST_REQUEST.error("The body is not valid multipart/form-data: " + reason + ".");
    }
}

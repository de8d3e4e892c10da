package io.onefold.s3.internal.body;

import io.onefold.s3.internal.auth.Hashes;
import io.onefold.s3.internal.auth.SignatureChain;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decodes the {@code aws-chunked} encoding, with or without signatures and a trailer. It buffers no chunk. */
final class AwsChunkedInput extends InputStream {
    private static final String SIGNATURE_FIELD = ";chunk-signature=";
    private static final String TRAILER_SIGNATURE = "x-amz-trailer-signature";
    private static final int MAX_LINE_BYTES = 256;
    private static final int MAX_TRAILER_LINES = 8;
    private static final int MAX_SIZE_DIGITS = 16;

    private final InputStream source;
    private final @Nullable SignatureChain chain;
    private final @Nullable String trailerName;
    private final MessageDigest chunkHash = Hashes.sha256();
    private String chunkSignature = "";
    private long chunkRemainingBytes;
    private @Nullable String trailerValue;
    private boolean ended;

    /**
     * Makes a decoder.
     *
     * @param chain null if the chunks are not signed
     * @param trailerName the header that must follow the last chunk, if any
     */
    AwsChunkedInput(InputStream source, @Nullable SignatureChain chain, @Nullable String trailerName) {
        this.source = source;
        this.chain = chain;
        this.trailerName = trailerName;
    }

    /** The trailing header's value, once the body has ended. */
    Optional<String> trailerValue() {
        return Optional.ofNullable(trailerValue);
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
        if (chunkRemainingBytes == 0 && !ended) {
            startChunk();
        }
        if (ended) {
            return -1;
        }
        int count = source.read(target, offset, (int) Math.min(length, chunkRemainingBytes));
        if (count < 0) {
            throw Payload.cutShort();
        }
        if (chain != null) {
            chunkHash.update(target, offset, count);
        }
        chunkRemainingBytes -= count;
        if (chunkRemainingBytes == 0) {
            if (!requireLine().isEmpty()) {
                throw malformed("a chunk is longer than its stated size");
            }
            checkChunk();
        }
        return count;
    }

    private void startChunk() throws IOException {
        String line = requireLine();
        int sizeEnd = line.indexOf(';') < 0 ? line.length() : line.indexOf(';');
        chunkRemainingBytes = parseSize(line.substring(0, sizeEnd));
        chunkSignature =
                line.startsWith(SIGNATURE_FIELD, sizeEnd) ? line.substring(sizeEnd + SIGNATURE_FIELD.length()) : "";
        if (chunkRemainingBytes == 0) {
            checkChunk();
            readTrailer();
            ended = true;
        }
    }

    private static long parseSize(String hex) throws S3Error {
        boolean valid =
                !hex.isEmpty() && hex.length() <= MAX_SIZE_DIGITS && hex.chars().allMatch(HexFormat::isHexDigit);
        long size = valid ? HexFormat.fromHexDigitsToLong(hex) : -1;
        if (size < 0) {
            throw malformed("a chunk does not start with its size");
        }
        return size;
    }

    private void checkChunk() throws S3Error {
        if (chain != null) {
            chain.checkChunk(chunkHash.digest(), chunkSignature);
        }
    }

    /** Reads to the source's end. Clients differ in where they put empty lines, so those mean nothing. */
    private void readTrailer() throws IOException {
        String value = null;
        String signature = null;
        int lines = 0;
        for (String line = readLine(); line != null; line = readLine()) {
            int colon = line.indexOf(':');
            String name = line.substring(0, Math.max(colon, 0));
            if (value == null && name.equalsIgnoreCase(trailerName)) {
                value = line.substring(colon + 1).trim();
            } else if (signature == null && chain != null && name.equalsIgnoreCase(TRAILER_SIGNATURE)) {
                signature = line.substring(colon + 1).trim();
            } else if (!line.isEmpty() || ++lines > MAX_TRAILER_LINES) {
                throw ErrorCode.MALFORMED_TRAILER.error(
                        "Something that x-amz-trailer did not announce follows the last chunk.");
            }
        }
        if (trailerName == null) {
            return;
        }
        if (value == null) {
            throw ErrorCode.MALFORMED_TRAILER.error("The trailer that x-amz-trailer announced is missing.");
        }
        if (chain != null) {
            chain.checkTrailer(trailerName + ":" + value + "\n", signature == null ? "" : signature);
        }
        trailerValue = value;
    }

    private String requireLine() throws IOException {
        String line = readLine();
        if (line == null) {
            throw Payload.cutShort();
        }
        return line;
    }

    /** A line without its end, or null if the source ends before one starts. */
    private @Nullable String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c = source.read(); c != '\n'; c = source.read()) {
            if (c < 0 && line.isEmpty()) {
                return null;
            }
            if (c < 0) {
                throw Payload.cutShort();
            }
            if (line.length() == MAX_LINE_BYTES) {
                throw malformed("a line between chunks is too long");
            }
            line.append((char) c);
        }
        int length = line.length();
        return line.substring(0, length > 0 && line.charAt(length - 1) == '\r' ? length - 1 : length);
    }

    private static S3Error malformed(String reason) {
        return ErrorCode.INCOMPLETE_BODY.error("The body is not valid aws-chunked: " + reason + ".");
    }
}

package io.onefold.s3.internal.calls;

import io.onefold.s3.internal.auth.Caller;
import io.onefold.s3.internal.body.Payload;
import io.onefold.s3.internal.http.Exchange;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/** An authenticated request on its way to an answer. Closing it gives back the memory that it reserved. */
final class Call implements AutoCloseable {
    /** The largest XML body: enough for 10,000 parts with checksums, or 1,000 keys with every byte escaped. */
    private static final int MAX_XML_BYTES = 8 << 20;

    private static final int SMALL_XML_BYTES = 32 << 10;

    /** The heap that a byte of XML needs as bytes, text and elements. */
    private static final long XML_EXPANSION = 12;

    private final S3Request request;
    private final Caller caller;
    private final Exchange exchange;
    private final String requestId;
    private final Admission admission;
    private Admission.@Nullable Ticket ticket;

    Call(S3Request request, Caller caller, Exchange exchange, String requestId, Admission admission) {
        this.request = request;
        this.caller = caller;
        this.exchange = exchange;
        this.requestId = requestId;
        this.admission = admission;
    }

    S3Request request() {
        return request;
    }

    Caller caller() {
        return caller;
    }

    String bucket() {
        return request.bucket();
    }

    String key() {
        return request.key();
    }

    Payload payload() throws S3Error {
        return new Payload(request, caller, exchange.body(), exchange.bodyBytes());
    }

    /** The payload of a call that stores it. */
    Payload data(long maxBytes) throws IOException {
        if (request.header("content-length") == null && exchange.bodyBytes() >= 0) {
            throw ErrorCode.MISSING_CONTENT_LENGTH.error(
                    "The request needs Content-Length or chunked transfer encoding.");
        }
        Payload payload = payload();
        if (payload.sizeBytes() > maxBytes) {
            throw ErrorCode.ENTITY_TOO_LARGE
                    .error("The body is larger than this call allows.")
                    .detail("MaxSizeAllowed", Long.toString(maxBytes));
        }
        return payload;
    }

    /** Reads a payload that is a document, having reserved the memory to parse it. */
    byte[] document(Payload payload) throws IOException {
        InputStream source = payload;
        long sizeBytes = payload.sizeBytes();
        if (sizeBytes < 0) {
            // Room for the largest document is much of a small heap, and most that do not state their size are small.
            reserveMemory(XML_EXPANSION * SMALL_XML_BYTES);
            byte[] start = payload.readNBytes(SMALL_XML_BYTES);
            if (start.length < SMALL_XML_BYTES) {
                return start;
            }
            source = new SequenceInputStream(new ByteArrayInputStream(start), payload);
            sizeBytes = MAX_XML_BYTES;
        }
        if (sizeBytes <= MAX_XML_BYTES) {
            reserveMemory(XML_EXPANSION * sizeBytes);
            byte[] document = source.readNBytes(MAX_XML_BYTES + 1);
            if (document.length <= MAX_XML_BYTES) {
                return document;
            }
        }
        throw ErrorCode.MAX_MESSAGE_LENGTH_EXCEEDED.error("The request's XML is larger than 8 MiB.");
    }

    /** See {@link Admission#forTransfer}. A reservation replaces the last, so no call waits while it holds one. */
    void reserveTransfer(long sizeBytes) throws IOException {
        close();
        ticket = admission.forTransfer(sizeBytes);
    }

    /** See {@link Admission#forMemory}. */
    void reserveMemory(long heapBytes) throws IOException {
        close();
        ticket = admission.forMemory(heapBytes);
    }

    void send(Response response) throws IOException {
        exchange.send(Stamps.add(response, requestId));
    }

    void send(XmlWriter result) throws IOException {
        send(result.toResponse(200));
    }

    void send(Response response, long lengthBytes, ReadableByteChannel body) throws IOException {
        exchange.send(Stamps.add(response, requestId), lengthBytes, body);
    }

    void sendHead(Response response, long lengthBytes) throws IOException {
        exchange.sendHead(Stamps.add(response, requestId), lengthBytes);
    }

    @Override
    public void close() {
        if (ticket != null) {
            ticket.release();
            ticket = null;
        }
    }
}

package io.onefold.s3.internal.calls;

import static java.util.Objects.requireNonNull;

import io.onefold.objects.BucketSettings;
import io.onefold.objects.ObjectStore;
import io.onefold.s3.internal.access.Gates;
import io.onefold.s3.internal.access.Guard;
import io.onefold.s3.internal.access.Subject;
import io.onefold.s3.internal.access.Visitor;
import io.onefold.s3.internal.auth.Authenticator;
import io.onefold.s3.internal.body.Digests;
import io.onefold.s3.internal.body.Payload;
import io.onefold.s3.internal.http.Exchange;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.policy.Action;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.UriCoding;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.channels.ReadableByteChannel;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An authenticated request on its way to an answer. Closing it gives back the memory that it reserved. */
final class Call implements AutoCloseable {
    /** The largest XML body: enough for 10,000 parts with checksums, or 1,000 keys with every byte escaped. */
    private static final int MAX_XML_BYTES = 8 << 20;

    private static final int SMALL_XML_BYTES = 32 << 10;
    private static final String EXPECTED_OWNER = "x-amz-expected-bucket-owner";

    /** The heap that a byte of XML needs as bytes, text and elements. */
    private static final long XML_EXPANSION = 12;

    /**
     * What all calls share.
     *
     * @param region null for any
     */
    record Shared(
            Gates gates,
            Authenticator authenticator,
            Admission admission,
            @Nullable String region) {}

    private final Shared shared;
    private final Visitor visitor;
    private final @Nullable Guard guard;
    private final Exchange exchange;
    private final Trail trail;
    private Admission.@Nullable Ticket ticket;
    private @Nullable Action allowed;

    /** The gate is null for a call that names no existing bucket. */
    Call(Shared shared, Visitor visitor, Gates.@Nullable Gate gate, Exchange exchange, Trail trail) throws S3Error {
        this.shared = shared;
        this.visitor = visitor;
        this.guard = gate == null ? null : new Guard(gate, visitor, EXPECTED_OWNER);
        this.exchange = exchange;
        this.trail = trail;
    }

    Trail trail() {
        return trail;
    }

    S3Request request() {
        return visitor.request();
    }

    /** Empty for a request with no signature. */
    String user() {
        return visitor.caller().user();
    }

    String bucket() {
        return request().bucket();
    }

    String key() {
        return request().key();
    }

    boolean isSecure() {
        return visitor.tlsProtocol() != null;
    }

    /** The one region that the server is in, if it was given one. */
    Optional<String> region() {
        return Optional.ofNullable(shared.region);
    }

    /** The key and the version that the request names. */
    Subject subject() throws S3Error {
        String versionId = request().query("versionId");
        if ("".equals(versionId)) {
            throw ErrorCode.INVALID_ARGUMENT.error("A versionId must not be empty.");
        }
        return Subject.of(key(), versionId == null ? "" : versionId);
    }

    Guard guard() {
        return requireNonNull(guard);
    }

    /** Returns only if the caller may do this on the bucket. */
    void require(Action action) throws IOException {
        guard().require(action, Subject.BUCKET);
        allowed = action;
    }

    /** Repeats that check on the rules as they are now, so that a slow sender cannot keep a permission alive. */
    void checkAgain() throws IOException {
        freshGuard().require(requireNonNull(allowed), Subject.BUCKET);
    }

    /** For a call that has waited for its body, during which its key may have been revoked. */
    void checkKeyAgain() throws IOException {
        shared.authenticator.requireUnrevoked(visitor.caller());
    }

    /** The same, and a guard with the rules as they are now. */
    Guard freshGuard() throws IOException {
        checkKeyAgain();
        return new Guard(shared.gates.of(bucket()), visitor, EXPECTED_OWNER);
    }

    Guard guardOfSource(String sourceBucket) throws IOException {
        return new Guard(shared.gates.of(sourceBucket), visitor, "x-amz-source-expected-bucket-owner");
    }

    BucketSettings settings() {
        return guard().rules().settings();
    }

    /** Only after an access check has passed. */
    ObjectStore store() throws S3Error {
        return guard == null ? shared.gates.service(visitor.caller()) : guard.store();
    }

    /** Where the object is, as the client would say it. */
    String location() {
        return (isSecure() ? "https://" : "http://")
                + request().sentHeaders().getOrDefault("host", "")
                + UriCoding.encodePath((request().hasBucketInHost() ? "" : "/" + bucket()) + "/" + key());
    }

    Payload payload() throws S3Error {
        return payload(exchange.body(), exchange.bodyBytes());
    }

    Payload payload(InputStream body, long sizeBytes) throws S3Error {
        return new Payload(request(), visitor.caller(), body, sizeBytes);
    }

    /** The payload of a call that stores it. */
    Payload data(long maxBytes) throws IOException {
        if (request().header("content-length") == null && exchange.bodyBytes() >= 0) {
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

    /** Reads a document and checks its digests. */
    byte[] document() throws IOException {
        Payload payload = payload();
        Digests digests = Digests.of(request(), payload);
        byte[] document = document(payload);
        digests.check(document);
        return document;
    }

    /** The same for a short one that must be read before the access check, where waiting for it may hold no room. */
    byte[] shortDocument() throws IOException {
        Payload payload = payload();
        Digests digests = Digests.of(request(), payload);
        byte[] document = payload.sizeBytes() > SMALL_XML_BYTES ? null : payload.readNBytes(SMALL_XML_BYTES + 1);
        if (document == null || document.length > SMALL_XML_BYTES) {
            throw ErrorCode.MAX_MESSAGE_LENGTH_EXCEEDED.error("The request's XML is larger than 32 KiB.");
        }
        digests.check(document);
        reserveMemory(XML_EXPANSION * document.length);
        return document;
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
        ticket = shared.admission.forTransfer(sizeBytes);
    }

    /** See {@link Admission#forMemory}. */
    void reserveMemory(long heapBytes) throws IOException {
        close();
        ticket = shared.admission.forMemory(heapBytes);
    }

    void send(Response response) throws IOException {
        exchange.send(Stamps.add(response, trail.requestId()));
    }

    void send(XmlWriter result) throws IOException {
        send(result.toResponse(200));
    }

    void send(Response response, long lengthBytes, ReadableByteChannel body) throws IOException {
        exchange.send(Stamps.add(response, trail.requestId()), lengthBytes, body);
    }

    void sendHead(Response response, long lengthBytes) throws IOException {
        exchange.sendHead(Stamps.add(response, trail.requestId()), lengthBytes);
    }

    @Override
    public void close() {
        if (ticket != null) {
            ticket.release();
            ticket = null;
        }
    }
}

package io.onefold.server.internal.cluster.net;

import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;

/** One message on a connection. A reply or a failure carries its request's id. */
record Frame(byte kind, long id, Bytes payload) {
    static final int HEADER_BYTES = 13;

    static final byte HEARTBEAT = 0;
    static final byte REQUEST = 1;
    static final byte REPLY = 2;
    static final byte FAILURE = 3;

    private static final int MAX_FAILURE_CHARACTERS = 1000;

    static Frame failure(long id, String reason) {
        String text = reason.substring(0, Math.min(reason.length(), MAX_FAILURE_CHARACTERS));
        return new Frame(FAILURE, id, Bytes.of(text.getBytes(StandardCharsets.UTF_8)));
    }

    /** Ends the call that this frame answers. */
    void settle(CompletableFuture<Bytes> call) {
        if (kind == REPLY) {
            call.complete(payload);
        } else {
            call.completeExceptionally(new IOException(new String(payload.toArray(), StandardCharsets.UTF_8)));
        }
    }
}

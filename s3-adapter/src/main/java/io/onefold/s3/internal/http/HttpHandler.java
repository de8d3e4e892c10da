package io.onefold.s3.internal.http;

import java.io.IOException;

/** What an {@link HttpServer} serves. */
public interface HttpHandler {

    /** Why a request is answered without being handled. */
    enum Refusal {
        MALFORMED,
        TARGET_TOO_LONG,
        HEADERS_TOO_LARGE,
        UNKNOWN_TRANSFER_ENCODING,
        NOT_TLS,
        TOO_MANY_CONNECTIONS
    }

    /** Answers one request, and may block. If it throws or leaves the response unfinished, the connection is cut. */
    void handle(Exchange exchange) throws IOException;

    /** The answer to a refused request. This must not block. */
    Response refuse(Refusal refusal);
}

package io.onefold.server.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.server.internal.storage.Download;
import io.onefold.server.internal.storage.GuardedInput;
import io.onefold.server.internal.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One request to the admin port, and the means to answer it. */
final class Call {
    /** Enough for a page of the longest keys with every byte escaped. */
    private static final int MAX_JSON_BYTES = 8 << 20;

    private final HttpExchange exchange;
    private final Map<String, String> query = new HashMap<>();

    Call(HttpExchange exchange) {
        this.exchange = exchange;
        // The server has already refused a request with a malformed escape.
        for (String pair :
                requireNonNullElse(exchange.getRequestURI().getRawQuery(), "").split("&", -1)) {
            String[] parts = pair.split("=", 2);
            query.put(URLDecoder.decode(parts[0], UTF_8), parts.length == 1 ? "" : URLDecoder.decode(parts[1], UTF_8));
        }
    }

    Optional<Route> route() {
        return Route.find(exchange.getRequestMethod(), exchange.getRequestURI().getRawPath());
    }

    boolean hasAuthorization(String expected) {
        String given = requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), "");
        return MessageDigest.isEqual(given.getBytes(UTF_8), expected.getBytes(UTF_8));
    }

    /** A query parameter, or empty if it was not given. */
    String parameter(String name) {
        return query.getOrDefault(name, "");
    }

    Map<String, String> metadata() {
        Map<String, String> metadata = new HashMap<>();
        query.forEach((name, value) -> {
            if (name.startsWith(Route.METADATA_PREFIX)) {
                metadata.put(name.substring(Route.METADATA_PREFIX.length()), value);
            }
        });
        return metadata;
    }

    /** The request's body, which throws if the connection ends before it does. */
    InputStream body() {
        return new GuardedInput(
                exchange.getRequestBody(),
                e -> new ObjectStoreException(Reason.INCOMPLETE_BODY, "the upload was cut short"));
    }

    /** A body that is JSON, without any byte order mark. */
    String text() throws IOException {
        return new String(body().readNBytes(MAX_JSON_BYTES), UTF_8).replaceFirst("^\uFEFF", "");
    }

    /** A body that is a JSON array of {@code type}, which a message calls {@code what}. */
    <T> List<T> list(Class<T> type, String what) throws IOException {
        String json = text();
        try {
            return List.copyOf(Json.<List<T>>read(json, List.class, type));
        } catch (IOException | NullPointerException e) {
            throw new ObjectStoreException(
                    Reason.INVALID_ARGUMENT, "the body must be a JSON array of " + what + ", of at most 8 MiB");
        }
    }

    /** A body that is a JSON object of {@code type}, which a message calls {@code what}. */
    <T> T json(Class<T> type, String what) throws IOException {
        String json = text();
        try {
            return Json.read(json, type);
        } catch (IOException e) {
            throw new ObjectStoreException(Reason.INVALID_ARGUMENT, "the body must be a JSON object with " + what);
        }
    }

    boolean answered() {
        return exchange.getResponseCode() != -1;
    }

    void reply(Object value) throws IOException {
        reply(200, "application/json", Json.write(value) + "\n");
    }

    void refuse(Problem problem) throws IOException {
        if (problem.status() == 401) {
            exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
        }
        // The request's body may be unread, so the connection cannot carry another.
        exchange.getResponseHeaders().set("Connection", "close");
        reply(problem.status(), "application/json", Json.write(problem) + "\n");
    }

    void reply(int status, String contentType, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        OutputStream out = begin(status, contentType, bytes.length);
        out.write(bytes);
        // Closing the exchange first reads the rest of the request, and drops an unsent reply if that fails.
        out.flush();
    }

    void send(Download download) throws IOException {
        exchange.getResponseHeaders().set(Route.OBJECT_HEADER, URLEncoder.encode(Json.write(download.object()), UTF_8));
        download.body()
                .transferTo(
                        begin(200, "application/octet-stream", download.object().sizeBytes()));
    }

    private OutputStream begin(int status, String contentType, long lengthBytes) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", contentType);
        exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
        boolean head = exchange.getRequestMethod().equals("HEAD");
        exchange.sendResponseHeaders(status, lengthBytes == 0 || head ? -1 : lengthBytes);
        return lengthBytes == 0 || head ? OutputStream.nullOutputStream() : exchange.getResponseBody();
    }
}

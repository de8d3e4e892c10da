package io.onefold.server.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.server.internal.console.Names;
import io.onefold.server.internal.storage.Download;
import io.onefold.server.internal.storage.GuardedInput;
import io.onefold.server.internal.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** One request to the admin port, and the means to answer it. */
final class Call {
    /** Enough for a page of the longest keys with every byte escaped. */
    private static final int MAX_JSON_BYTES = 8 << 20;

    /** Whatever a reply holds, a browser that is led to it runs and loads nothing. */
    private static final Map<String, String> SAFE_HEADERS = Map.of(
            "Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; sandbox",
            "X-Content-Type-Options", "nosniff",
            "Cross-Origin-Resource-Policy", "same-origin",
            "Cross-Origin-Opener-Policy", "same-origin",
            "Referrer-Policy", "same-origin",
            "Cache-Control", "no-store");

    final Trail trail = new Trail();
    private final HttpExchange exchange;
    private final Optional<Route> route;
    private final Map<String, String> query = new HashMap<>();
    private String user = "";

    Call(HttpExchange exchange) {
        this.exchange = exchange;
        this.route = Route.find(exchange.getRequestMethod(), path());
        SAFE_HEADERS.forEach(this::setHeader);
        setHeader("X-Request-Id", trail.requestId);
        // The server has already refused a request with a malformed escape.
        for (String pair :
                requireNonNullElse(exchange.getRequestURI().getRawQuery(), "").split("&", -1)) {
            String[] parts = pair.split("=", 2);
            query.put(URLDecoder.decode(parts[0], UTF_8), parts.length == 1 ? "" : URLDecoder.decode(parts[1], UTF_8));
        }
    }

    Optional<Route> route() {
        return route;
    }

    /** Who is asking: the user of a console's session or {@link Login#TOKEN_HOLDER}, and empty unless that is proven. */
    String user() {
        return user;
    }

    void setUser(String proven) {
        user = proven;
    }

    String path() {
        return requireNonNullElse(exchange.getRequestURI().getRawPath(), "");
    }

    InetAddress remoteAddress() {
        return exchange.getRemoteAddress().getAddress();
    }

    /** A request header, or empty if it was not given. */
    String header(String name) {
        return requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
    }

    List<String> cookies(String name) {
        return exchange.getRequestHeaders().getOrDefault("Cookie", List.of()).stream()
                .flatMap(line -> Arrays.stream(line.split(";", -1)))
                .map(String::strip)
                .filter(cookie -> cookie.startsWith(name + "="))
                .map(cookie -> cookie.substring(name.length() + 1))
                .toList();
    }

    void setHeader(String name, String value) {
        exchange.getResponseHeaders().set(name, value);
    }

    /** A query parameter of the route, or empty if it was not given. */
    String parameter(String name) {
        return route.filter(known -> known.parameters.contains(name)).isPresent() ? query.getOrDefault(name, "") : "";
    }

    /** What the client calls this request, so that it can ask later why it broke off. Any route may have it. */
    String transfer() {
        return query.getOrDefault("transfer", "");
    }

    /** The proof of a console's session. A download is a plain link, which can carry no header. */
    String sessionProof() {
        String inHeader = header("Onefold-Proof");
        return inHeader.isEmpty() && route.equals(Optional.of(Route.GET_OBJECT))
                ? query.getOrDefault("proof", "")
                : inHeader;
    }

    /** A parameter that is true or false, and false if it was not given. */
    boolean flag(String name) throws ObjectStoreException {
        return !parameter(name).isEmpty() && choice(name, true, false);
    }

    /** A parameter that must name one of {@code options}, in any case. */
    @SafeVarargs
    final <T> T choice(String name, T... options) throws ObjectStoreException {
        StringJoiner names = new StringJoiner(", ");
        for (T option : options) {
            if (String.valueOf(option).equalsIgnoreCase(parameter(name))) {
                return option;
            }
            names.add(String.valueOf(option).toLowerCase(Locale.ROOT));
        }
        throw new ObjectStoreException(Reason.INVALID_ARGUMENT, name + " must be one of " + names);
    }

    /** A parameter that must be a whole number from 1 to {@code most}. */
    long number(String name, long most) throws ObjectStoreException {
        String text = parameter(name);
        if (!text.matches("[1-9][0-9]{0,17}") || Long.parseLong(text) > most) {
            throw new ObjectStoreException(Reason.INVALID_ARGUMENT, name + " must be a whole number from 1 to " + most);
        }
        return Long.parseLong(text);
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
        return text(MAX_JSON_BYTES);
    }

    /** The same, cut off at a smaller size. */
    String text(int maxBytes) throws IOException {
        return new String(body().readNBytes(maxBytes), UTF_8).replaceFirst("^\uFEFF", "");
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
        trail.fail(problem);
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
        setHeader("Content-Disposition", Names.attachment(download.object().key()));
        download.body()
                .transferTo(
                        begin(200, "application/octet-stream", download.object().sizeBytes()));
    }

    private OutputStream begin(int status, String contentType, long lengthBytes) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", contentType);

        boolean head = exchange.getRequestMethod().equals("HEAD");
        exchange.sendResponseHeaders(status, lengthBytes == 0 || head ? -1 : lengthBytes);
        return lengthBytes == 0 || head ? OutputStream.nullOutputStream() : exchange.getResponseBody();
    }
}

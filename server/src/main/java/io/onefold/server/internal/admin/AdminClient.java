package io.onefold.server.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.server.internal.node.Secrets;
import io.onefold.server.internal.storage.StorageUnavailableException;
import io.onefold.server.internal.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/** Sends requests to an admin API, and turns its refusals into the exceptions that they stand for. */
final class AdminClient implements AutoCloseable {
    private static final Duration PROOF_TIMEOUT = Duration.ofSeconds(10);

    private final AdminAccess access;
    private final HttpClient http;

    AdminClient(AdminAccess access) {
        this.access = access;
        try {
            // The default TLS context would read the trust store, which takes longer than most commands do.
            http = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .proxy(HttpClient.Builder.NO_PROXY)
                    .sslContext(SSLContext.getInstance("TLS"))
                    .sslParameters(new SSLParameters())
                    .build();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Whether what listens at the address knows the token. The token is not sent. */
    boolean reachesItsServer() {
        String challenge = Secrets.randomHex(16);
        String expected = access.proof(challenge);
        HttpRequest request = request(Route.PROOF, Map.of("challenge", challenge), BodyPublishers.noBody());
        // A stranger may stall or talk for ever, so both the time and the size of its answer are bounded.
        return http.sendAsync(
                        request,
                        reply -> reply.headers()
                                                .firstValueAsLong("Content-Length")
                                                .orElse(-1)
                                        == expected.length()
                                ? HttpResponse.BodySubscribers.ofString(UTF_8)
                                : HttpResponse.BodySubscribers.replacing(""))
                .orTimeout(PROOF_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .thenApply(reply -> reply.body().equals(expected))
                .exceptionally(failure -> false)
                .join();
    }

    /** Makes a call, and returns its reply as text. */
    String call(Route route, Map<String, String> query, BodyPublisher body) throws IOException {
        return text(send(route, query, body), query);
    }

    /** Makes a call, and returns once its reply has begun well. */
    HttpResponse<InputStream> send(Route route, Map<String, String> query, BodyPublisher body) throws IOException {
        HttpResponse<InputStream> reply;
        try {
            reply = http.send(request(route, query, body), BodyHandlers.ofInputStream());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } catch (IOException e) {
            throw route == Route.FAILURE ? connectionLost() : whyDropped(query);
        }
        if (reply.statusCode() != 200) {
            throw Json.<Problem>read(text(reply, route == Route.FAILURE ? Map.of() : query), Problem.class)
                    .toException();
        }
        return reply;
    }

    private String text(HttpResponse<InputStream> reply, Map<String, String> query) throws IOException {
        try (InputStream body = reply.body()) {
            return new String(body.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw whyDropped(query);
        }
    }

    /** Asks the server why it dropped the connection of the call that had this query. */
    IOException whyDropped(Map<String, String> query) {
        String transfer = query.get("transfer");
        if (transfer != null) {
            try {
                call(Route.FAILURE, Map.of("transfer", transfer), BodyPublishers.noBody());
            } catch (IOException cause) {
                return cause;
            }
        }
        return connectionLost();
    }

    private IOException connectionLost() {
        return new StorageUnavailableException(
                "lost the connection to the server at " + access.url() + "; see its log, and run the command again");
    }

    private HttpRequest request(Route route, Map<String, String> query, BodyPublisher body) {
        String encoded = query.entrySet().stream()
                .map(pair -> URLEncoder.encode(pair.getKey(), UTF_8) + "=" + URLEncoder.encode(pair.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(access.url() + route.path + "?" + encoded));
        if (route.needsToken()) {
            request.header("Authorization", access.authorization());
        }
        return request.method(route.method, body).build();
    }

    @Override
    public void close() {
        http.shutdownNow();
    }
}

package io.onefold.server.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.onefold.core.CorruptDataException;
import io.onefold.core.StoreFullException;
import io.onefold.server.Fixtures;
import io.onefold.server.internal.console.ConsoleSetup;
import io.onefold.server.internal.log.AuditLog;
import io.onefold.server.internal.node.Credentials;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.node.History;
import io.onefold.server.internal.storage.Download;
import io.onefold.server.internal.storage.EmbeddedStorage;
import io.onefold.server.internal.storage.ObjectSummary;
import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.storage.StorageUnavailableException;
import io.onefold.server.internal.storage.UserSummary;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdminServerTest {
    @TempDir
    Path store;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final CountDownLatch uploadBegun = new CountDownLatch(1);
    private EmbeddedStorage storage;
    private AdminServer server;

    @BeforeEach
    void start() throws IOException {
        storage = Fixtures.openStorage(store);
        storage.ensureBucket("bucket");
        server = new AdminServer(
                Fixtures.ANY_PORT,
                withFaults(),
                new Metrics(),
                new ConsoleSetup(
                        storage,
                        DataFolders.of(store),
                        new History(DataFolders.of(store)),
                        new Credentials("key", "secret"),
                        URI.create("http://127.0.0.1:9000"),
                        List.of(),
                        Map.of()),
                AuditLog.NONE);
        server.access().writeTo(DataFolders.of(store));
    }

    /** The real store, but for one key that fills the disk and one that is damaged. */
    private Storage withFaults() {
        return (Storage) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Storage.class}, (proxy, method, args) -> {
                    if (method.getName().equals("put")) {
                        uploadBegun.countDown();
                        if (args[1].equals("too-much")) {
                            ((InputStream) args[2]).skipNBytes(1 << 20);
                            throw new StoreFullException("the disk is full");
                        }
                    }
                    if (method.getName().equals("get") && args[1].equals("damaged")) {
                        return new Download(
                                new ObjectSummary("damaged", 2 << 20, "", Instant.EPOCH, Map.of()),
                                Fixtures.failingAfter(
                                        new byte[1 << 20], new CorruptDataException("a block is damaged")));
                    }
                    try {
                        return method.invoke(storage, args);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    @AfterEach
    void stop() throws IOException {
        http.close();
        server.close();
        storage.close();
    }

    @Test
    void everyApiRouteNeedsTheToken() throws Exception {
        for (Route route : EnumSet.complementOf(EnumSet.of(
                Route.HEALTH,
                Route.LIVE,
                Route.READY,
                Route.METRICS,
                Route.PROOF,
                Route.OPENAPI,
                Route.PAGE,
                Route.ASSET,
                Route.LOG_IN))) {
            for (String authorization :
                    List.of("", "Bearer", "Bearer wrong", server.access().authorization() + "0")) {
                assertThat(send(route, "bucket=bucket&key=key", authorization, "[]")
                                .statusCode())
                        .as("%s with '%s'", route, authorization)
                        .isEqualTo(401);
            }
        }
        assertThat(storage.bucket("bucket").objects()).isZero();
    }

    @Test
    void healthAndMetricsNeedNone() throws Exception {
        storage.put("bucket", "private-name", new ByteArrayInputStream(new byte[123]), Map.of());

        assertThat(send(Route.HEALTH, "", "", "").statusCode()).isEqualTo(200);
        assertThat(send(Route.METRICS, "", "", "").body())
                .contains("onefold_usage_given_bytes 123.0", "onefold_usage_objects 1.0", "jvm_memory_used_bytes")
                .doesNotContain("private-name", server.access().token());
    }

    @Test
    void healthAndReadinessFailWithTheStoreButLivenessDoesNot() throws Exception {
        assertThat(send(Route.READY, "", "", "").statusCode()).isEqualTo(200);
        storage.objectStore().close();

        assertThat(send(Route.HEALTH, "", "", "").statusCode()).isEqualTo(500);
        assertThat(send(Route.READY, "", "", "").statusCode()).isEqualTo(503);
        assertThat(send(Route.LIVE, "", "", "").statusCode()).isEqualTo(200);
    }

    @Test
    void aMalformedDeleteIsRefused() throws Exception {
        for (String body : List.of("", "null", "[null]", "{}", "[\"a\"")) {
            assertThat(send(
                                    Route.DELETE_OBJECTS,
                                    "bucket=bucket",
                                    server.access().authorization(),
                                    body)
                            .statusCode())
                    .as(body)
                    .isEqualTo(400);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DELETE_VERSIONS | bucket=bucket          | [{"key": "key"}]
            DELETE_VERSIONS | bucket=bucket          | [{"key": "key", "versionId": ""}]
            SET_QUOTA       | bucket=bucket          | ''
            SET_QUOTA       | bucket=bucket&bytes=-1 | ''
            ADD_USER        | name=ann               | {"accessKey": "KEY", "secretKey": hidden-secret}
            ADD_USER        | name=ann               | {"secretKey": "hidden-secret"}
            ADD_USER        | name=ann               | {"accessKey": "KEY", "secretKey": "hidden"}
            ADD_USER        | name=                  | ''
            ROTATE_KEYS     | name=onefold           | {"accessKey": "a/b", "secretKey": "hidden-secret"}
            """)
    void anIncompleteRequestChangesNothing(Route route, String query, String body) throws Exception {
        storage.put("bucket", "key", new ByteArrayInputStream(new byte[1]), Map.of());

        HttpResponse<String> reply = send(route, query, server.access().authorization(), body);

        assertThat(reply.statusCode()).isEqualTo(400);
        assertThat(reply.body()).doesNotContain("hidden");
        assertThat(storage.bucket("bucket").objects()).isEqualTo(1);
        assertThat(storage.settings("bucket").quotaBytes()).isNull();
        assertThat(storage.accounts().users("").entries())
                .map(UserSummary::accessKeys)
                .containsExactly(List.of());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Content-Length: 10\r\n\r\nhalf",
                "Transfer-Encoding: chunked\r\n\r\na\r\nhalf",
                "Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n"
            })
    void anUploadThatIsCutShortStoresNothing(String rest) throws IOException {
        try (Socket socket = beginUpload(rest)) {
            socket.shutdownOutput();
            assertThat(statusLine(socket)).contains("400");
        }
        assertThat(storage.bucket("bucket").objects()).isZero();
    }

    @Test
    void aFailureInMidTransferReachesTheClient() throws IOException {
        try (Storage remote = RemoteStorage.connect(DataFolders.of(store)).orElseThrow();
                Download damaged = remote.get("bucket", "damaged")) {
            assertThatThrownBy(() -> damaged.body().readAllBytes())
                    .isInstanceOf(CorruptDataException.class)
                    .hasMessage("a block is damaged");
            assertThatThrownBy(() ->
                            remote.put("bucket", "too-much", new ByteArrayInputStream(new byte[64 << 20]), Map.of()))
                    .isInstanceOf(StoreFullException.class)
                    .hasMessage("the disk is full");
        }
    }

    @Test
    void closingFinishesTheRequestInFlightAndRefusesOthers() throws Exception {
        try (Storage remote = RemoteStorage.connect(DataFolders.of(store)).orElseThrow();
                Socket socket = beginUpload("Content-Length: 5\r\n\r\nwho")) {
            uploadBegun.await();
            server.refuseNewRequests();
            assertThat(send(Route.HEALTH, "", "", "").statusCode()).isEqualTo(503);
            assertThatThrownBy(remote::usage).isInstanceOf(StorageUnavailableException.class);

            Thread closer = Thread.ofPlatform().start(server::close);
            while (closer.getState() == Thread.State.RUNNABLE) {
                Thread.sleep(1);
            }
            assertThat(send(Route.HEALTH, "", "", "").statusCode()).isEqualTo(503);
            assertThat(send(Route.READY, "", "", "").statusCode()).isEqualTo(503);
            assertThat(send(Route.LIVE, "", "", "").statusCode()).isEqualTo(200);
            socket.getOutputStream().write("le".getBytes(UTF_8));
            assertThat(statusLine(socket)).contains("200");
            closer.join();
            assertThatThrownBy(remote::usage).isInstanceOf(StorageUnavailableException.class);
        }
        assertThat(storage.bucket("bucket").givenBytes()).isEqualTo(5);
    }

    @Test
    void aStaleFileNeverSendsItsTokenToAStranger() throws IOException {
        List<String> seen = new CopyOnWriteArrayList<>();
        HttpServer stranger = HttpServer.create(Fixtures.ANY_PORT, 0);
        stranger.createContext("/", exchange -> {
            try (exchange) {
                seen.add(exchange.getRequestURI() + " "
                        + exchange.getRequestHeaders().entrySet());
                exchange.sendResponseHeaders(200, 64);
                exchange.getResponseBody().write("0".repeat(64).getBytes(UTF_8));
            }
        });
        stranger.start();
        try {
            new AdminAccess(Urls.of(stranger.getAddress()), "the-token").writeTo(DataFolders.of(store));

            assertThat(RemoteStorage.connect(DataFolders.of(store))).isEmpty();
            assertThat(seen).singleElement().asString().doesNotContain("the-token");
        } finally {
            stranger.stop(0);
        }
    }

    @Test
    void aStaleFileDoesNotLeadToAnotherStoresServer() throws IOException {
        new AdminAccess(server.access().url(), "an-earlier-token").writeTo(DataFolders.of(store));

        assertThat(RemoteStorage.connect(DataFolders.of(store))).isEmpty();
    }

    private HttpResponse<String> send(Route route, String query, String authorization, String body) throws Exception {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(server.access().url().resolve(route.path + "?" + query));
        if (!authorization.isEmpty()) {
            request.header("Authorization", authorization);
        }
        return http.send(
                request.method(route.method, BodyPublishers.ofString(body)).build(), BodyHandlers.ofString());
    }

    private Socket beginUpload(String rest) throws IOException {
        Socket socket =
                new Socket(server.address().getAddress(), server.address().getPort());
        String head = "PUT /v1/object?bucket=bucket&key=key HTTP/1.1\r\nHost: test\r\nAuthorization: "
                + server.access().authorization() + "\r\n";
        socket.getOutputStream().write((head + rest).getBytes(UTF_8));
        return socket;
    }

    private static String statusLine(Socket socket) throws IOException {
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
}

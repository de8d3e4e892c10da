package io.onefold.server.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Onefold;
import io.onefold.server.Fixtures;
import io.onefold.server.Node;
import io.onefold.server.internal.admin.AdminAccess;
import io.onefold.server.internal.node.Credentials;
import io.onefold.server.internal.node.DataFolders;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeCommandTest {
    @TempDir
    Path store;

    private final Run.Shell shell = new Run.Shell();

    @Test
    void saysWhereItListensAndStopsOnASignal() throws Exception {
        PipedInputStream printed = new PipedInputStream();
        shell.out = new PipedOutputStream(printed);
        CompletableFuture<Run> run = CompletableFuture.supplyAsync(this::serve);

        String line = new BufferedReader(new InputStreamReader(printed, UTF_8)).readLine();
        Matcher ready = Pattern.compile(
                        "onefold ready s3=(http://127.0.0.1:[1-9]\\d+) admin=(http://127.0.0.1:[1-9]\\d+)")
                .matcher(line);
        assertThat(ready.matches()).as(line).isTrue();
        assertThat(status(ready.group(1) + "/")).isEqualTo(403);
        assertThat(status(ready.group(2) + "/health")).isEqualTo(200);
        new Run.Shell()
                .run("serve", "--data", store, "--listen=127.0.0.1:0", "--admin-listen=127.0.0.1:0")
                .exits(1, Long.toString(ProcessHandle.current().pid()));

        assertThat(shell.stop.raise()).isTrue();
        String secretKey = Credentials.loadOrGenerate(DataFolders.of(store)).secretKey();
        assertThat(run.get().succeeds().err())
                .contains(store.resolve("credentials").toString())
                .doesNotContain(secretKey);
        Onefold.builder(store).open().close();
    }

    @Test
    void noDeltasHoldsForAllThatIsWrittenThroughIt() throws Exception {
        PipedInputStream printed = new PipedInputStream();
        shell.out = new PipedOutputStream(printed);
        CompletableFuture<Run> run = CompletableFuture.supplyAsync(() -> shell.run(
                "serve",
                "--no-deltas",
                "--no-gpu",
                "--data",
                store,
                "--listen=127.0.0.1:0",
                "--admin-listen=127.0.0.1:0"));
        assertThat(new BufferedReader(new InputStreamReader(printed, UTF_8)).readLine())
                .startsWith("onefold ready");

        Run.Shell client = new Run.Shell();
        byte[] first = Fixtures.randomBytes(1, 2 << 20);
        for (byte[] content : List.of(first, Fixtures.slightlyChanged(first))) {
            client.in = new ByteArrayInputStream(content);
            client.run("put", "-", "bucket/key", "--data", store).succeeds();
        }
        Run stats = client.run("stats", "--json", "--data", store);
        shell.stop.raise();
        run.get().succeeds();

        assertThat(stats.succeeds().json().get("storedBytes").asInt()).isGreaterThan(2 * first.length);
    }

    @Test
    void servesOverTlsAndUnderADomain(@TempDir Path temp) throws Exception {
        SelfSigned identity = SelfSigned.in(temp);
        PipedInputStream printed = new PipedInputStream();
        shell.out = new PipedOutputStream(printed);
        CompletableFuture<Run> run = CompletableFuture.supplyAsync(() -> shell.run(
                "serve",
                "--data",
                store,
                "--listen=127.0.0.1:0",
                "--admin-listen=127.0.0.1:0",
                "--tls-cert",
                identity.pem(),
                "--tls-key",
                identity.pem(),
                "--domain=one.test",
                "--domain=two.test"));
        String line = new BufferedReader(new InputStreamReader(printed, UTF_8)).readLine();
        assertThat(line).matches("onefold ready s3=https://127.0.0.1:\\d+ admin=http://.*");
        int port = URI.create(line.split("[ =]", -1)[3]).getPort();

        // Where the host names the bucket, the path is a key, and only there may it start with a second slash.
        for (String host : List.of("bucket.one.test", "bucket.two.test", "bucket.three.test")) {
            try (Socket socket =
                    identity.trust().getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port)) {
                socket.getOutputStream().write(("GET //key HTTP/1.1\r\nHost: " + host + "\r\n\r\n").getBytes(UTF_8));
                String status = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
                assertThat(status).as(host).matches(host.contains("three") ? "HTTP/1.1 400.*" : "HTTP/1.1 40[34].*");
            }
        }
        shell.stop.raise();
        run.get().succeeds();
    }

    @Test
    void namesAFileThatHoldsNoCertificate(@TempDir Path temp) throws IOException {
        Path file = Files.writeString(temp.resolve("notes.pem"), "no certificate");

        shell.run(
                        "serve",
                        "--data",
                        store,
                        "--listen=127.0.0.1:0",
                        "--admin-listen=127.0.0.1:0",
                        "--tls-cert",
                        file,
                        "--tls-key",
                        file)
                .exits(1, file.toString());
        Onefold.builder(store).open().close();
    }

    @Test
    void aFileLeftByADeadServerIsIgnored() throws IOException {
        AdminAccess stale;
        try (Node node = Fixtures.startNode(store)) {
            stale = AdminAccess.readFrom(DataFolders.of(store)).getFirst();
        }
        stale.writeTo(DataFolders.of(store));

        shell.run("ls", "--data", store).succeeds();
        try (Onefold anotherProcess = Onefold.builder(store).open()) {
            shell.run("ls", "--data", store)
                    .exits(1, Long.toString(ProcessHandle.current().pid()));
        }
    }

    @Test
    void needsBothKeysOrNeither() {
        shell.environment = Map.of("ONEFOLD_ACCESS_KEY", "user", "ONEFOLD_SECRET_KEY", "");
        serve().exits(2, "set both");

        shell.environment = Map.of("ONEFOLD_ACCESS_KEY", "a/b", "ONEFOLD_SECRET_KEY", "hidden");
        assertThat(serve().exits(2, "no space, slash or comma").err()).doesNotContain("hidden");
        assertThat(store).isEmptyDirectory();
    }

    private Run serve() {
        return shell.run("serve", "--data", store, "--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0");
    }

    private static int status(String url) throws Exception {
        try (HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            return http.send(HttpRequest.newBuilder(URI.create(url)).build(), BodyHandlers.discarding())
                    .statusCode();
        }
    }
}

package io.onefold.it;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.Socket;
import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.presigner.S3Presigner;

class ShutdownTest {
    private static final String BUCKET = "shutdown";
    private static final Body UPLOAD = new Body(Body.Kind.COMPRESSIBLE, 1, 3 << 20);
    /** More than the sockets can buffer, so that the server is still sending when it is told to stop. */
    private static final Body DOWNLOAD = new Body(Body.Kind.INCOMPRESSIBLE, 2, 48 << 20);

    @Test
    void sigtermFinishesTheRequestsInFlight(@TempDir Path folder) throws Exception {
        var site = new Site(folder);
        try (ServerProcess server = site.serve()) {
            server.s3().createBucket(r -> r.bucket(BUCKET));
            server.s3().putObject(r -> r.bucket(BUCKET).key("download"), RequestBody.fromBytes(DOWNLOAD.bytes()));
            try (InputStream download =
                            server.s3().getObject(r -> r.bucket(BUCKET).key("download"));
                    Socket upload = connect(server)) {
                var replies = new BufferedReader(new InputStreamReader(upload.getInputStream(), US_ASCII));
                OutputStream request = upload.getOutputStream();
                byte[] body = UPLOAD.bytes();
                request.write(putHeaders(server).getBytes(US_ASCII));
                assertThat(nextStatusLine(replies)).startsWith("HTTP/1.1 100");
                request.write(body, 0, body.length / 2);

                server.sigterm();
                awaitRefusal(server);

                request.write(body, body.length / 2, body.length - body.length / 2);
                assertThat(nextStatusLine(replies)).startsWith("HTTP/1.1 200");
                assertThat(DOWNLOAD.matches(download.readAllBytes())).isTrue();
            }
            server.awaitCleanExit();
        }

        site.run("get", BUCKET + "/upload", "uploaded").output();
        assertThat(folder.resolve("uploaded")).hasBinaryContent(UPLOAD.bytes());
    }

    private static String putHeaders(ServerProcess server) {
        try (S3Presigner presigner = server.presigner()) {
            URL url = presigner
                    .presignPutObject(p -> p.signatureDuration(Duration.ofHours(1))
                            .putObjectRequest(r -> r.bucket(BUCKET).key("upload")))
                    .url();
            return "PUT %s HTTP/1.1\r\nHost: %s\r\nContent-Length: %d\r\nExpect: 100-continue\r\n\r\n"
                    .formatted(url.getFile(), url.getAuthority(), UPLOAD.sizeBytes());
        }
    }

    private static String nextStatusLine(BufferedReader replies) {
        return replies.lines()
                .filter(line -> line.startsWith("HTTP/"))
                .findFirst()
                .orElse("the connection was closed");
    }

    /** A closed port shows that the server has begun to stop. */
    private static void awaitRefusal(ServerProcess server) throws IOException, InterruptedException {
        for (int attempt = 0; attempt < Jdk.PATIENCE_SECONDS * 10; attempt++) {
            try {
                connect(server).close();
            } catch (ConnectException refused) {
                return;
            }
            Thread.sleep(100);
        }
        throw new AssertionError("the server still takes connections");
    }

    private static Socket connect(ServerProcess server) throws IOException {
        var socket = new Socket(server.endpoint().getHost(), server.endpoint().getPort());
        socket.setSoTimeout((int) Jdk.PATIENCE_SECONDS * 1000);
        return socket;
    }
}

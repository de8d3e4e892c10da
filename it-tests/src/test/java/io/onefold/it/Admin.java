package io.onefold.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;

/** The admin API of the server that holds a folder, for calls that are too many to start a JVM for each. */
public final class Admin implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final JsonNode access;

    public Admin(Path folder) throws IOException {
        access = JSON.readTree(folder.resolve("admin.json").toFile());
    }

    public JsonNode post(String route) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create(access.get("url").asText() + route))
                .header("Authorization", "Bearer " + access.get("token").asText())
                .timeout(Duration.ofSeconds(Jdk.PATIENCE_SECONDS))
                .POST(HttpRequest.BodyPublishers.noBody())
                .build();
        HttpResponse<String> reply = http.send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(reply.statusCode()).as("%s: %s", route, reply.body()).isEqualTo(200);
        return JSON.readTree(reply.body());
    }

    @Override
    public void close() {
        http.shutdownNow();
    }
}

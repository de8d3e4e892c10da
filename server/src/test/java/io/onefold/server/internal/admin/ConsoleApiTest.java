package io.onefold.server.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.onefold.objects.AccessKey;
import io.onefold.server.Fixtures;
import io.onefold.server.Node;
import io.onefold.server.internal.storage.VersionName;
import io.onefold.server.internal.text.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConsoleApiTest extends NodeTestBase {
    private String put(String bucket, String key, String text) throws IOException {
        return node.objects()
                .put(bucket, key, new ByteArrayInputStream(text.getBytes(UTF_8)))
                .versionId();
    }

    private AdminPort.Reply follow(JsonNode link) throws IOException {
        URI url = URI.create(link.get("url").asText()).normalize();
        return new AdminPort(node.s3Url(), Map.of("Host", url.getRawAuthority()))
                .exchange("GET", url.getRawPath() + "?" + url.getRawQuery(), "");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"plain.txt", "a b+c&d=e?f#g%20h*~", "ü/日本/😀", "<b>\"x\";\r\ny.html", "a/../b", "..", "folder/"})
    void anyKeyIsDownloadedAndSharedAsAnAttachment(String key) throws IOException {
        admin.call(Route.PUT_BUCKET, "bucket", "keys");
        admin.send(Route.PUT_OBJECT, "<script>", "bucket", "keys", "key", key, "contentType", "text/html")
                .json();

        AdminPort.Reply download = admin.call(Route.GET_OBJECT, "bucket", "keys", "key", key);
        AdminPort.Reply shared = follow(admin.call(Route.SHARE_OBJECT, "bucket", "keys", "key", key, "seconds", "60")
                .json());

        assertThat(download.headers())
                .containsEntry("content-type", "application/octet-stream")
                .containsEntry("x-content-type-options", "nosniff");
        assertThat(download.headers().get("content-security-policy")).endsWith("sandbox");
        for (AdminPort.Reply reply : List.of(download, shared)) {
            assertThat(reply.body()).isEqualTo("<script>");
            assertThat(reply.headers().get("content-disposition")).matches("attachment; filename\\*=UTF-8''[\\w.~%-]+");
        }
        assertThat(shared.headers()).containsEntry("content-type", "text/html");
    }

    @Test
    void aLinkIsTheOwnersAndEndsWithItsKey() throws IOException {
        AccessKey key = node.objects().users().add("ann");
        admin.call(Route.CREATE_BUCKET, "bucket", "anns", "owner", "ann", "versioning", "true")
                .json();
        String old = put("anns", "key", "old");
        put("anns", "key", "new");
        String[] query = {
            "bucket", "anns", "key", "key", "versionId", old, "seconds", "60", "endpoint", "HTTP://S3.example:80/"
        };

        JsonNode link = admin.call(Route.SHARE_OBJECT, query).json();

        assertThat(link.get("url").asText())
                .startsWith("http://s3.example/anns/key?")
                .doesNotContain(key.secret());
        assertThat(follow(link).body()).isEqualTo("old");
        node.objects().users().revokeKey("ann", key.id());
        assertThat(follow(link).status()).isEqualTo(403);
        assertThat(admin.call(Route.SHARE_OBJECT, query).body()).contains("has no key");
    }

    @Test
    void aFolderIsListedInPagesWithOrWithoutWhatWasDeleted() throws IOException {
        admin.call(Route.CREATE_BUCKET, "bucket", "tree", "versioning", "true").json();
        List<String> keys =
                IntStream.range(100, 330).mapToObj(number -> "top/" + number).toList();
        node.objects().deleteAll("tree", keys);
        put("tree", "top/100", "back");
        put("tree", "top/sub/deep", "deep");
        put("tree", "topmost", "other");

        JsonNode current = admin.call(Route.LIST_FOLDER, "bucket", "tree", "prefix", "top/")
                .json();
        List<String> all = new ArrayList<>();
        for (String after = ""; after != null; ) {
            JsonNode page = admin.call(
                            Route.LIST_FOLDER, "bucket", "tree", "prefix", "top/", "deleted", "true", "after", after)
                    .json();
            all.addAll(page.findValuesAsText("key"));
            after = page.get("next").textValue();
        }

        assertThat(current.findValuesAsText("key")).containsExactly("top/100");
        assertThat(current.get("folders")).map(JsonNode::asText).containsExactly("top/sub/");
        assertThat(all).isEqualTo(keys);
    }

    @Test
    void locksHoldAndAnOldVersionComesBack() throws IOException {
        admin.call(Route.CREATE_BUCKET, "bucket", "locked", "objectLock", "true")
                .json();
        admin.call(Route.SET_OBJECT_LOCK, "bucket", "locked", "mode", "governance", "days", "3")
                .json();
        String old = put("locked", "key", "old");
        put("locked", "key", "new");
        String version = "?bucket=locked&key=key&versionId=" + old;
        String removal = Json.write(List.of(new VersionName("key", old)));

        assertThat(admin.exchange("PUT", Route.SET_RETENTION.path + version + "&mode=none", "")
                        .status())
                .isEqualTo(403);
        admin.exchange("PUT", Route.SET_HOLD.path + version + "&enabled=true", "")
                .json();
        admin.exchange("PUT", Route.SET_RETENTION.path + version + "&mode=none&bypassGovernance=true", "")
                .json();
        assertThat(admin.send(Route.DELETE_VERSIONS, removal, "bucket", "locked")
                        .json()
                        .get("spared"))
                .hasSize(1);

        JsonNode copy =
                admin.exchange("POST", Route.REVERT_OBJECT.path + version, "").json();
        assertThat(copy.get("legalHold").asBoolean()).isFalse();
        assertThat(copy.get("retention").asText()).isEqualTo("GOVERNANCE");
        admin.exchange("PUT", Route.SET_HOLD.path + version + "&enabled=false", "")
                .json();
        assertThat(admin.send(Route.DELETE_VERSIONS, removal, "bucket", "locked")
                        .json()
                        .get("spared"))
                .isEmpty();
        assertThat(admin.call(Route.GET_OBJECT, "bucket", "locked", "key", "key")
                        .body())
                .isEqualTo("old");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            START_JOB       | job=everything                             | collection, scrub
            START_JOB       | job=tiering                                | no cloud tier
            START_JOB       | job=scrub&throttled=yes                    | true, false
            SET_HOLD        | ''                                         | enabled must be
            SET_RETENTION   | ''                                         | mode must be
            SET_RETENTION   | mode=compliance&until=tomorrow             | until must be
            SET_RETENTION   | mode=compliance&until=2001-01-01T00:00:00Z | until must be
            SET_RETENTION   | mode=compliance&until=9999-01-01T00:00:00Z | until must be
            SET_OBJECT_LOCK | mode=compliance&days=36501                 | days must be
            SHARE_OBJECT    | seconds=604801                             | seconds must be
            SHARE_OBJECT    | seconds=1&endpoint=javascript:1            | S3 address
            PUT_OBJECT      | contentType=a%0D%0Ab                       | contentType has
            """)
    void badInputIsNamedAndChangesNothing(Route route, String query, String message) throws IOException {
        admin.call(Route.CREATE_BUCKET, "bucket", "input", "objectLock", "true");
        put("input", "key", "text");
        String before = admin.call(Route.GET_DETAILS, "bucket", "input", "key", "key")
                .json()
                .toString();

        AdminPort.Reply reply = admin.exchange(route.method, route.path + "?bucket=input&key=key&" + query, "");

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.body()).contains(message);
        assertThat(admin.call(Route.GET_DETAILS, "bucket", "input", "key", "key")
                        .json())
                .hasToString(before);
        assertThat(node.objects().settings("input").defaultRetention()).isEmpty();
    }

    @Test
    void aJobRunsInTheBackgroundAndLeavesItsOutcome() throws Exception {
        admin.call(Route.START_JOB, "job", "scrub").json();

        Fixtures.await(() -> admin.call(Route.LIST_JOBS).body().contains("met no problem"));
        assertThat(admin.call(Route.PROTECTION).json().get("lastScrub").isNull())
                .isFalse();
    }

    @Test
    void theHistorySurvivesARestartAndEndsWithThePresent(@TempDir Path folder) throws Exception {
        JsonNode first;
        try (Node other = Fixtures.startNode(folder)) {
            AdminPort port = AdminPort.withToken(other, folder);
            Fixtures.await(() -> port.call(Route.HISTORY).json().get("samples").size() > 1);
            first = port.call(Route.HISTORY).json().get("samples").get(0);
            other.objects().createBucket("bucket");
            other.objects().put("bucket", "key", new ByteArrayInputStream(new byte[1234]));
        }
        Fixtures.await(() ->
                Instant.now().isAfter(Instant.parse(first.get("time").asText()).plusSeconds(1)));

        try (Node other = Fixtures.startNode(folder)) {
            JsonNode growth =
                    AdminPort.withToken(other, folder).call(Route.HISTORY).json();

            assertThat(growth.get("samples").get(0)).isEqualTo(first);
            assertThat(growth.findValuesAsText("givenBytes")).startsWith("0").endsWith("1234");
            assertThat(growth.at("/forecast/outlook").asText()).isEqualTo("too-early");
        }
    }
}

package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static io.onefold.s3.TestServer.etagOf;
import static io.onefold.s3.TestServer.randomBytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectMetadata;
import io.onefold.objects.WriteOptions;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CopyObjectResponse;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.DeletedObject;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.MetadataDirective;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.PutObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Object;

class ObjectCallsTest extends ServerTestBase {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 256, 257, 65_537, 262_144, 262_145, 3_000_000})
    void anObjectComesBackAsItWasPut(int sizeBytes) {
        byte[] bytes = randomBytes(sizeBytes, sizeBytes);
        PutObjectResponse put = s3.putObject(r -> r.bucket(bucket).key("k"), RequestBody.fromBytes(bytes));
        ResponseBytes<GetObjectResponse> got =
                s3.getObjectAsBytes(r -> r.bucket(bucket).key("k"));
        HeadObjectResponse head = s3.headObject(r -> r.bucket(bucket).key("k"));
        S3Object listed = s3.listObjectsV2(r -> r.bucket(bucket)).contents().getFirst();

        assertThat(got.asByteArray()).isEqualTo(bytes);
        assertThat(List.of(put.eTag(), got.response().eTag(), head.eTag(), listed.eTag()))
                .containsOnly(etagOf(bytes));
        assertThat(List.of(head.contentLength(), listed.size())).containsOnly((long) sizeBytes);
        assertThat(List.of(head.lastModified(), listed.lastModified()))
                .containsOnly(got.response().lastModified());
    }

    @Test
    void aPlusInACopysSourceIsASpace() throws IOException {
        server.put(bucket, "a b", "space");
        server.put(bucket, "a+b", "plus");

        server.send(raw("PUT", "/first").header("x-amz-copy-source", bucket + "/a+b"));
        server.send(raw("PUT", "/second").header("x-amz-copy-source", bucket + "/a%2Bb"));

        assertThat(server.stored(bucket, "first")).isEqualTo("space");
        assertThat(server.stored(bucket, "second")).isEqualTo("plus");
    }

    @Test
    void metadataAndContentHeadersComeBack() {
        Map<String, String> user = Map.of("mtime", "1700000000.5", "empty", "", "spaced", "a  b, <c>");
        s3.putObject(
                r -> r.bucket(bucket)
                        .key("k")
                        .metadata(user)
                        .contentType("text/plain; charset=x")
                        .contentEncoding("br")
                        .contentLanguage("de")
                        .contentDisposition("attachment; filename=\"a b\"")
                        .cacheControl("no-cache")
                        .expires(Instant.ofEpochSecond(2_000_000_000)),
                RequestBody.fromString("text"));

        HeadObjectResponse head = s3.headObject(r -> r.bucket(bucket).key("k"));
        assertThat(head.metadata()).isEqualTo(user);
        assertThat(List.of(
                        head.contentType(),
                        head.contentEncoding(),
                        head.contentLanguage(),
                        head.contentDisposition(),
                        head.cacheControl(),
                        head.expiresString()))
                .containsExactly(
                        "text/plain; charset=x",
                        "br",
                        "de",
                        "attachment; filename=\"a b\"",
                        "no-cache",
                        "Wed, 18 May 2033 03:33:20 GMT");
    }

    /** UTF-8 whose last bytes are blanks in Latin-1, Latin-1 itself, and UTF-8 for what stands for Latin-1 inside. */
    @ParameterizedTest
    @ValueSource(strings = {"voil\u00c3\u00a0", "\u00c3\u0085", "\u00e9t\u00e9", "\u00ef\u009e\u0080"})
    void metadataKeepsItsBytes(String value) throws IOException {
        assertThat(server.send(raw("PUT", "/k").header("x-amz-meta-name", value))
                        .status())
                .isEqualTo(200);
        assertThat(server.send(raw("GET", "/k")).headers()).containsEntry("x-amz-meta-name", value);
    }

    @Test
    void textNeverBecomesAHeaderOfItsOwn() throws IOException {
        ObjectMetadata metadata = ObjectMetadata.none().withUser(Map.of("note", "a\r\nSet-Cookie: b", "no token", "c"));
        server.objects.put(
                bucket,
                "k",
                InputStream.nullInputStream(),
                WriteOptions.defaults().withMetadata(metadata));

        assertThat(server.send(raw("GET", "/k?response-content-type=a%0D%0ASet-Cookie%3A%20b"))
                        .headers())
                .doesNotContainKey("set-cookie")
                .containsEntry("x-amz-meta-note", "=?UTF-8?B?YQ0KU2V0LUNvb2tpZTogYg==?=")
                .containsEntry("x-amz-missing-meta", "1");
    }

    @Test
    void keysAreOpaque() throws IOException {
        List<String> keys = List.of(
                "a",
                "A",
                "a/",
                "a//b",
                "a/b",
                "a/./b",
                "a/../b",
                "../../up",
                "/a",
                ".",
                "..",
                " a",
                "a ",
                "a b",
                "a+b",
                "a%20b",
                "a%",
                "a?b=c&d",
                "a#b",
                "a\\b",
                "<a>&\"'",
                "a\rb",
                "a\nb",
                "a\r\nb",
                "a\tb",
                "\u00e9",
                "e\u0301",
                "\uD83D\uDE00",
                "\uFF5E",
                "\u00e9".repeat(512));
        for (String key : keys) {
            s3.putObject(r -> r.bucket(bucket).key(key), RequestBody.fromString(key));
        }
        assertThat(server.objects.list(bucket, ListQuery.all()).entries())
                .map(ObjectInfo::key)
                .containsExactlyInAnyOrderElementsOf(keys);
        assertThat(s3.listObjectsV2(r -> r.bucket(bucket)).contents())
                .map(S3Object::key)
                .containsExactlyInAnyOrderElementsOf(keys);

        String other = server.newBucket();
        for (String key : keys) {
            assertThat(get(key)).asString(UTF_8).isEqualTo(key);
            s3.copyObject(r -> r.sourceBucket(bucket)
                    .sourceKey(key)
                    .destinationBucket(other)
                    .destinationKey("copy"));
            assertThat(server.stored(other, "copy")).isEqualTo(server.stored(bucket, key));
        }
        assertThat(deleteAll(keys, false).deleted()).map(DeletedObject::key).isEqualTo(keys);
        assertThat(server.objects.list(bucket, ListQuery.all()).entries()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "bytes=0-0, 206, 0, bytes 0-0/10",
        "bytes=2-4, 206, 234, bytes 2-4/10",
        "bytes=7-, 206, 789, bytes 7-9/10",
        "bytes=7-99999999999999999999999, 206, 789, bytes 7-9/10",
        "bytes=-2, 206, 89, bytes 8-9/10",
        "bytes=-20, 206, 0123456789, bytes 0-9/10",
        "bytes=4-2, 200, 0123456789,",
        "'bytes=0-1,4-5', 200, 0123456789,",
        "bytes=-, 200, 0123456789,",
        "lines=1-2, 200, 0123456789,",
        "bytes=10-, 416, , bytes */10",
        "bytes=-0, 416, , bytes */10"
    })
    void ranges(String range, int status, String body, String contentRange) throws IOException {
        server.put(bucket, "k", "0123456789");
        RawConnection.Reply reply = server.send(raw("GET", "/k").header("range", range));
        assertThat(reply.status()).isEqualTo(status);
        assertThat(reply.headers().get("content-range")).isEqualTo(contentRange);
        if (body != null) {
            assertThat(reply.body()).isEqualTo(body);
        }
    }

    @Test
    void rangesOfALargeObject() {
        long seed = 3;
        Random random = new Random(seed);
        byte[] bytes = randomBytes(seed, 2_000_000);
        s3.putObject(r -> r.bucket(bucket).key("k"), RequestBody.fromBytes(bytes));
        for (int i = 0; i < 30; i++) {
            int first = random.nextInt(bytes.length);
            int last = random.nextInt(first, bytes.length);
            assertThat(s3.getObjectAsBytes(r -> r.bucket(bucket).key("k").range("bytes=" + first + "-" + last))
                            .asByteArray())
                    .as("seed %d", seed)
                    .isEqualTo(Arrays.copyOfRange(bytes, first, last + 1));
        }
    }

    @Test
    void conditionsAreHeld() throws IOException {
        String etag = '"' + server.put(bucket, "k", "first").etag() + '"';
        assertThat(server.send(raw("GET", "/k").header("if-none-match", etag)).status())
                .isEqualTo(304);
        assertThat(server.send(raw("GET", "/k").header("range", "bytes=1-").header("if-range", "\"old\""))
                        .body())
                .isEqualTo("first");
        assertFails(
                "412 PreconditionFailed",
                () -> s3.getObject(r -> r.bucket(bucket).key("k").ifMatch("\"old\"")));
        assertFails(
                "412 PreconditionFailed",
                () -> s3.putObject(r -> r.bucket(bucket).key("k").ifNoneMatch("*"), RequestBody.empty()));
        assertFails(
                "412 PreconditionFailed",
                () -> s3.putObject(r -> r.bucket(bucket).key("k").ifMatch("\"old\""), RequestBody.empty()));
        assertFails(
                "412 PreconditionFailed",
                () -> s3.deleteObject(r -> r.bucket(bucket).key("k").ifMatch("\"old\"")));
        assertFails(
                "412 PreconditionFailed",
                () -> s3.copyObject(r -> r.sourceBucket(bucket)
                        .sourceKey("k")
                        .destinationBucket(bucket)
                        .destinationKey("c")
                        .copySourceIfNoneMatch(etag)));
        assertThat(server.stored(bucket, "k")).isEqualTo("first");

        s3.putObject(r -> r.bucket(bucket).key("k").ifMatch(etag), RequestBody.fromString("second"));
        assertThat(server.stored(bucket, "k")).isEqualTo("second");
    }

    @Test
    void aCopySharesItsDataAndKeepsOrReplacesMetadata() throws IOException {
        byte[] bytes = randomBytes(4, 1_000_000);
        s3.putObject(r -> r.bucket(bucket).key("k").metadata(Map.of("a", "1")), RequestBody.fromBytes(bytes));
        long uniqueBytes = server.store.stats().uniqueBytes();

        CopyObjectResponse copy = s3.copyObject(r ->
                r.sourceBucket(bucket).sourceKey("k").destinationBucket(bucket).destinationKey("copy"));
        s3.copyObject(r -> r.sourceBucket(bucket)
                .sourceKey("k")
                .destinationBucket(bucket)
                .destinationKey("k")
                .metadataDirective(MetadataDirective.REPLACE)
                .metadata(Map.of("b", "2")));

        assertThat(server.store.stats().uniqueBytes()).isEqualTo(uniqueBytes);
        assertThat(copy.copyObjectResult().eTag()).isEqualTo(etagOf(bytes));
        assertThat(List.of(get("k"), get("copy"))).containsOnly(bytes);
        assertThat(s3.headObject(r -> r.bucket(bucket).key("copy")).metadata()).isEqualTo(Map.of("a", "1"));
        assertThat(s3.headObject(r -> r.bucket(bucket).key("k")).metadata()).isEqualTo(Map.of("b", "2"));
        assertFails(
                "400 InvalidRequest",
                () -> s3.copyObject(r -> r.sourceBucket(bucket)
                        .sourceKey("k")
                        .destinationBucket(bucket)
                        .destinationKey("k")));
        assertFails(
                "404 NoSuchKey",
                () -> s3.copyObject(r -> r.sourceBucket(bucket)
                        .sourceKey("none")
                        .destinationBucket(bucket)
                        .destinationKey("k")));
    }

    @Test
    void anObjectHasNoTags() throws IOException {
        server.put(bucket, "k", "text");
        assertThat(s3.getObjectTagging(r -> r.bucket(bucket).key("k")).hasTagSet())
                .isTrue();
        assertThat(s3.getObjectTagging(r -> r.bucket(bucket).key("k")).tagSet()).isEmpty();
        assertFails(
                "404 NoSuchKey", () -> s3.getObjectTagging(r -> r.bucket(bucket).key("none")));
    }

    @Test
    void deletingWhatIsMissingSucceeds() throws IOException {
        for (String key : List.of("a", "b", "kept")) {
            server.put(bucket, key, key);
        }
        s3.deleteObject(r -> r.bucket(bucket).key("a"));
        s3.deleteObject(r -> r.bucket(bucket).key("a"));
        assertThat(deleteAll(List.of("a", "b"), true).deleted()).isEmpty();

        assertFails("404 NoSuchKey", () -> get("a"));
        assertFails("404 NoSuchKey", () -> s3.headObject(r -> r.bucket(bucket).key("b")));
        assertThat(server.stored(bucket, "kept")).isEqualTo("kept");
    }

    @Test
    void aBatchDeletesUpToAThousandOfTheLongestKeys() throws IOException {
        List<String> keys = IntStream.rangeClosed(1000, 2000)
                .mapToObj(i -> i + "&".repeat(1020))
                .toList();
        server.put(bucket, keys.getFirst(), "text");
        assertFails("400 MalformedXML", () -> deleteAll(keys, false));
        assertThat(server.stored(bucket, keys.getFirst())).isEqualTo("text");

        assertThat(deleteAll(keys.subList(0, 1000), true).errors()).isEmpty();
        assertFails("404 NoSuchKey", () -> get(keys.getFirst()));
    }

    @Test
    void manyClientsAtOnce() throws Exception {
        try (ExecutorService threads = Executors.newFixedThreadPool(16)) {
            List<Future<?>> clients = new ArrayList<>();
            for (int seed = 0; seed < 160; seed++) {
                byte[] bytes = randomBytes(seed, 1 << (seed % 20));
                String key = "key-" + seed;
                clients.add(threads.submit(() -> {
                    s3.putObject(r -> r.bucket(bucket).key(key), RequestBody.fromBytes(bytes));
                    assertThat(get(key)).isEqualTo(bytes);
                }));
            }
            for (Future<?> client : clients) {
                client.get();
            }
        }
    }

    private DeleteObjectsResponse deleteAll(List<String> keys, boolean quiet) {
        List<ObjectIdentifier> objects = keys.stream()
                .map(key -> ObjectIdentifier.builder().key(key).build())
                .toList();
        return s3.deleteObjects(
                r -> r.bucket(bucket).delete(d -> d.objects(objects).quiet(quiet)));
    }
}

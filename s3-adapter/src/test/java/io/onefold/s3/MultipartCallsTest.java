package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static io.onefold.s3.TestServer.etagOf;
import static io.onefold.s3.TestServer.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.ChecksumAlgorithm;
import software.amazon.awssdk.services.s3.model.ChecksumMode;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadResponse;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.Part;
import software.amazon.awssdk.services.s3.model.UploadPartResponse;
import software.amazon.awssdk.utils.Md5Utils;

class MultipartCallsTest extends ServerTestBase {
    private static final int PART_BYTES = 5 << 20;
    private static final byte[] WHOLE = randomBytes(1, PART_BYTES + 1000);
    private static final byte[] FIRST = Arrays.copyOf(WHOLE, PART_BYTES);
    private static final byte[] LAST = Arrays.copyOfRange(WHOLE, PART_BYTES, WHOLE.length);

    @Test
    void partsInAnyOrderMakeAnObject() {
        String id = s3.createMultipartUpload(r -> r.bucket(bucket).key("k").metadata(Map.of("a", "1")))
                .uploadId();
        upload(id, 10_000, new byte[7]);
        CompletedPart last = upload(id, 10_000, LAST);
        upload(id, 5, new byte[7]);
        CompletedPart first = upload(id, 2, FIRST);
        assertThat(s3
                        .listPartsPaginator(
                                r -> r.bucket(bucket).key("k").uploadId(id).maxParts(2))
                        .parts()
                        .stream())
                .map(Part::partNumber, Part::size)
                .containsExactly(tuple(2, (long) PART_BYTES), tuple(5, 7L), tuple(10_000, 1000L));
        assertFails("404 NoSuchKey", () -> get("k"));

        String etag = complete(id, first, last).eTag();

        byte[] md5s = ByteBuffer.allocate(32)
                .put(Md5Utils.computeMD5Hash(FIRST))
                .put(Md5Utils.computeMD5Hash(LAST))
                .array();
        assertThat(etag).isEqualTo('"' + HexFormat.of().formatHex(Md5Utils.computeMD5Hash(md5s)) + "-2\"");
        assertThat(get("k")).isEqualTo(WHOLE);
        assertThat(s3.headObject(r -> r.bucket(bucket).key("k")).metadata()).isEqualTo(Map.of("a", "1"));
        assertThat(s3.getObjectAsBytes(r -> r.bucket(bucket).key("k").partNumber(2))
                        .asByteArray())
                .isEqualTo(LAST);
        assertThat(complete(id, first, last).eTag()).as("a retry").isEqualTo(etag);
        assertThat(s3.listMultipartUploads(r -> r.bucket(bucket)).uploads()).isEmpty();
    }

    @Test
    void anEmptyPartIsNoPartialContent() throws IOException {
        String id = start("k");
        complete(id, upload(id, 1, new byte[PART_BYTES]), upload(id, 2, new byte[0]));

        RawConnection.Reply reply = server.send(raw("GET", "/k?partNumber=2"));

        assertThat(reply.status()).isEqualTo(200);
        assertThat(reply.body()).isEmpty();
    }

    @Test
    void copiedPartsStoreOnlyTheirEdges() throws IOException {
        s3.putObject(r -> r.bucket(bucket).key("source"), RequestBody.fromBytes(WHOLE));
        long uniqueBytes = server.store.stats().uniqueBytes();
        String id = start("k");

        CompletedPart first = copy(id, 1, "bytes=500-" + (PART_BYTES + 499));
        complete(id, first, copy(id, 2, null));

        byte[] range = Arrays.copyOfRange(WHOLE, 500, PART_BYTES + 500);
        assertThat(first.eTag()).isEqualTo(etagOf(range));
        assertThat(get("k"))
                .isEqualTo(ByteBuffer.allocate(range.length + WHOLE.length)
                        .put(range)
                        .put(WHOLE)
                        .array());
        assertThat(server.store.stats().uniqueBytes() - uniqueBytes).isLessThan(256 << 10);
    }

    @Test
    void aCopiedRangeMustBeInsideItsSource() throws IOException {
        server.put(bucket, "source", "0123456789");
        String id = start("k");
        assertFails("416 InvalidRange", () -> copy(id, 1, "bytes=0-10"));
        for (String range : List.of("bytes=3-", "bytes=-3", "bytes=3-2", "0-3", "bytes=0-1,3-4")) {
            assertFails("400 InvalidArgument", () -> copy(id, 1, range));
        }
        assertThat(s3.listParts(r -> r.bucket(bucket).key("k").uploadId(id)).parts())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"COMPOSITE", "FULL_OBJECT"})
    void theObjectGetsTheChecksumThatWasAskedFor(String type) {
        String id = s3.createMultipartUpload(r -> r.bucket(bucket)
                        .key("k")
                        .checksumAlgorithm(ChecksumAlgorithm.CRC32)
                        .checksumType(type))
                .uploadId();
        String expected = type.equals("COMPOSITE")
                ? base64(crc32(ByteBuffer.allocate(8)
                                .put(crc32(FIRST))
                                .put(crc32(LAST))
                                .array())) + "-2"
                : base64(crc32(WHOLE));
        List<CompletedPart> parts = List.of(upload(id, 1, FIRST), upload(id, 2, LAST));
        Function<String, CompleteMultipartUploadResponse> completeWith = checksum -> s3.completeMultipartUpload(r ->
                r.bucket(bucket).key("k").uploadId(id).checksumCRC32(checksum).multipartUpload(u -> u.parts(parts)));

        assertFails("400 BadDigest", () -> completeWith.apply("AAAAAA=="));
        assertThat(completeWith.apply(expected).checksumCRC32()).isEqualTo(expected);
        GetObjectResponse got = s3.getObjectAsBytes(
                        r -> r.bucket(bucket).key("k").checksumMode(ChecksumMode.ENABLED))
                .response();
        assertThat(got.checksumCRC32()).isEqualTo(expected);
        assertThat(got.checksumTypeAsString()).isEqualTo(type);
    }

    @Test
    void aRefusedCompletionLeavesTheUploadAndTheEarlierObject() throws IOException {
        server.put(bucket, "k", "earlier");
        String id = start("k");
        CompletedPart one = upload(id, 1, new byte[1]);
        CompletedPart two = upload(id, 2, LAST);

        assertFails("400 EntityTooSmall", () -> complete(id, one, two));
        assertFails("400 InvalidPartOrder", () -> complete(id, two, one));
        assertFails("400 InvalidPart", () -> complete(id, two.copy(part -> part.partNumber(3))));
        assertFails("400 InvalidPart", () -> complete(id, two.copy(part -> part.eTag(one.eTag()))));
        assertFails("400 MalformedXML", () -> complete(id));
        assertFails("400 InvalidArgument", () -> upload(id, 0, LAST));
        assertFails("400 InvalidArgument", () -> upload(id, 10_001, LAST));
        assertFails(
                "400 BadDigest",
                () -> s3.uploadPart(
                        r -> r.bucket(bucket)
                                .key("k")
                                .uploadId(id)
                                .partNumber(2)
                                .checksumCRC32("AAAAAA=="),
                        RequestBody.fromString("other")));
        assertThat(server.stored(bucket, "k")).isEqualTo("earlier");

        complete(id, two);
        assertThat(get("k")).isEqualTo(LAST);
    }

    @Test
    void anAbortedUploadIsGone() throws IOException {
        server.put(bucket, "k", "earlier");
        String id = start("k");
        CompletedPart part = upload(id, 1, LAST);
        assertFails(
                "404 NoSuchUpload",
                () -> s3.abortMultipartUpload(r -> r.bucket(bucket).key("other").uploadId(id)));
        assertThat(server.send(raw("DELETE", "/k?uploadId=")).outcome()).isEqualTo("404 NoSuchUpload");

        s3.abortMultipartUpload(r -> r.bucket(bucket).key("k").uploadId(id));

        assertFails("404 NoSuchUpload", () -> upload(id, 2, LAST));
        assertFails("404 NoSuchUpload", () -> complete(id, part));
        assertFails(
                "404 NoSuchUpload",
                () -> s3.listParts(r -> r.bucket(bucket).key("k").uploadId(id)));
        assertThat(server.stored(bucket, "k")).isEqualTo("earlier");
    }

    @Test
    void uploadsAreListedByKeyAndAgeAtAnyPageSize() {
        List<String> ids = Stream.of("a", "a", "a", "b/1", "b/2", "c", "c")
                .map(this::start)
                .toList();
        for (int limit : List.of(1, 2, 1000)) {
            assertThat(s3.listMultipartUploadsPaginator(r -> r.bucket(bucket).maxUploads(limit)).uploads().stream())
                    .map(MultipartUpload::uploadId)
                    .isEqualTo(ids);
            var folders = s3.listMultipartUploadsPaginator(
                    r -> r.bucket(bucket).maxUploads(limit).delimiter("/"));
            assertThat(folders.uploads().stream()).map(MultipartUpload::key).containsExactly("a", "a", "a", "c", "c");
            assertThat(folders.commonPrefixes().stream())
                    .map(CommonPrefix::prefix)
                    .containsExactly("b/");
        }
    }

    @Test
    void theLongestCompletionIsRead() {
        String id = start("k");
        CompletedPart[] parts = IntStream.rangeClosed(1, 10_000)
                .mapToObj(number -> CompletedPart.builder()
                        .partNumber(number)
                        .eTag(etagOf(LAST))
                        .checksumSHA256(base64(new byte[32]))
                        .build())
                .toArray(CompletedPart[]::new);
        assertFails("400 InvalidPart", () -> complete(id, parts));
    }

    private String start(String key) {
        return s3.createMultipartUpload(r -> r.bucket(bucket).key(key)).uploadId();
    }

    private CompletedPart upload(String id, int number, byte[] bytes) {
        UploadPartResponse part = s3.uploadPart(
                r -> r.bucket(bucket).key("k").uploadId(id).partNumber(number), RequestBody.fromBytes(bytes));
        assertThat(part.eTag()).isEqualTo(etagOf(bytes));
        return CompletedPart.builder()
                .partNumber(number)
                .eTag(part.eTag())
                .checksumCRC32(part.checksumCRC32())
                .build();
    }

    private CompletedPart copy(String id, int number, String range) {
        String etag = s3.uploadPartCopy(r -> r.sourceBucket(bucket)
                        .sourceKey("source")
                        .copySourceRange(range)
                        .destinationBucket(bucket)
                        .destinationKey("k")
                        .uploadId(id)
                        .partNumber(number))
                .copyPartResult()
                .eTag();
        return CompletedPart.builder().partNumber(number).eTag(etag).build();
    }

    private CompleteMultipartUploadResponse complete(String id, CompletedPart... parts) {
        return s3.completeMultipartUpload(
                r -> r.bucket(bucket).key("k").uploadId(id).multipartUpload(u -> u.parts(parts)));
    }

    private static byte[] crc32(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return ByteBuffer.allocate(4).putInt((int) crc.getValue()).array();
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}

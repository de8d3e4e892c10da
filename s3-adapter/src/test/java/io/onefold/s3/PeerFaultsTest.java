package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Requests, objects and listings where S3 servers are apt to break a backup. */
class PeerFaultsTest extends ServerTestBase {
    @Test
    void aBatchDeleteMayHaveAChecksumInPlaceOfContentMd5() throws IOException {
        server.put(bucket, "k", "text");
        String xml = "<Delete><Object><Key>k</Key></Object></Delete>";
        CRC32 crc = new CRC32();
        crc.update(xml.getBytes(ISO_8859_1));
        byte[] checksum = ByteBuffer.allocate(4).putInt((int) crc.getValue()).array();

        RawRequest delete = raw("POST", "?delete")
                .body(xml)
                .header("x-amz-sdk-checksum-algorithm", "CRC32")
                .header("x-amz-checksum-crc32", Base64.getEncoder().encodeToString(checksum));

        assertThat(server.send(delete).body()).contains("<Deleted><Key>k</Key>");
        assertFails("404 NoSuchKey", () -> get("k"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"backup.test:80", "backup.test:443", "Backup.Test:9000", "backup.test.", "[::1]:9000"})
    void theHostHeaderIsSignedAsItWasSent(String host) throws IOException {
        assertThat(server.send(raw("PUT", "/k").header("host", host)).outcome()).isEqualTo("200");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "content-type | Text/Plain;Charset=UTF-8",
                "content-type | application/x-www-form-urlencoded",
                "content-type | multipart/form-data; boundary=b",
                "content-disposition | attachment;  filename=\"a  b%20c+d\"",
                "cache-control | max-age=1,no-store , private",
                "expires | 0"
            })
    void aHeaderIsSignedAndKeptAsItWasSent(String name, String value) throws IOException {
        assertThat(server.send(raw("PUT", "/k").header(name, value).body("a=1&b=2"))
                        .outcome())
                .isEqualTo("200");

        RawConnection.Reply got = server.send(raw("GET", "/k"));
        assertThat(got.headers()).containsEntry(name, value);
        assertThat(got.body()).isEqualTo("a=1&b=2");
    }

    @Test
    void anEmptyTaggingHeaderMeansNoTags() throws IOException {
        assertThat(server.send(raw("PUT", "/k").header("x-amz-tagging", "")).outcome())
                .isEqualTo("200");
        assertThat(s3.getObjectTagging(r -> r.bucket(bucket).key("k")).tagSet()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"identity", "gzip"})
    void aGzippedObjectIsServedAsItWasStored(String accepted) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(bytes)) {
            gzip.write(new byte[10_000]);
        }
        String gzipped = bytes.toString(ISO_8859_1);
        server.send(raw("PUT", "/k.gz").header("content-encoding", "gzip").body(gzipped));

        RawRequest read = raw("GET", "/k.gz").header("accept-encoding", accepted);
        assertThat(server.send(read).body()).isEqualTo(gzipped);
        assertThat(server.send(read.header("range", "bytes=5-14")).body()).isEqualTo(gzipped.substring(5, 15));
    }

    @Test
    void writingTheSameBytesAgainIsANewWrite() throws InterruptedException {
        RequestBody same = RequestBody.fromBytes(TestServer.randomBytes(1, 100_000));
        s3.putObject(r -> r.bucket(bucket).key("k").contentType("first/type"), same);
        HeadObjectResponse first = s3.headObject(r -> r.bucket(bucket).key("k"));
        while (Instant.now().isBefore(first.lastModified().plusSeconds(1))) {
            Thread.sleep(20);
        }

        s3.putObject(r -> r.bucket(bucket).key("k").contentType("second/type"), same);

        HeadObjectResponse second = s3.headObject(r -> r.bucket(bucket).key("k"));
        assertThat(second.eTag()).isEqualTo(first.eTag());
        assertThat(second.lastModified()).isAfter(first.lastModified());
        assertThat(second.contentType()).isEqualTo("second/type");
    }

    @ParameterizedTest
    @CsvSource({
        "a!b, a!b",
        "a!b, a%21b",
        "{a}=b, {a}=b",
        "a%231, a%25231",
        "a/b, a%2Fb",
        "a?versionId=1, a%3FversionId=1"
    })
    void aCopysSourceIsDecodedOnce(String key, String asSent) throws IOException {
        server.put(bucket, key, "source");
        for (String slash : List.of("", "/")) {
            RawRequest copy = raw("PUT", "/copy%2523").header("x-amz-copy-source", slash + bucket + "/" + asSent);
            assertThat(server.send(copy).outcome()).isEqualTo("200");
            assertThat(server.stored(bucket, "copy%23")).isEqualTo("source");
        }
    }

    @Test
    void anObjectNeitherHidesNorTakesWithItTheKeysUnderItsName() throws IOException {
        for (String key : List.of("dir/file", "dir/", "dir")) {
            server.put(bucket, key, key);
        }
        assertThat(namesUnder("")).containsExactly("dir", "dir/");
        assertThat(namesUnder("dir/")).containsExactly("dir/", "dir/file");

        s3.deleteObject(r -> r.bucket(bucket).key("dir"));
        s3.deleteObject(r -> r.bucket(bucket).key("dir/"));

        assertThat(namesUnder("dir/")).containsExactly("dir/file");
        assertFails("404 NoSuchKey", () -> get("dir/"));
    }

    @Test
    void aPrefixGoesWithItsLastObjectButAFoldersMarkerStays() throws IOException {
        server.put(bucket, "marked/", "");
        for (String key : List.of("marked/deep/file", "unmarked/deep/file")) {
            server.put(bucket, key, "text");
            s3.deleteObject(r -> r.bucket(bucket).key(key));
        }
        assertThat(namesUnder("")).containsExactly("marked/");
        assertThat(namesUnder("marked/")).containsExactly("marked/");
    }

    @Test
    void deletingEachPageAsItIsListedMissesNothing() throws IOException {
        List<String> keys = List.of("a", "a-", "a.b", "a/b", "a/c/d", "a0", "b");
        for (String key : keys) {
            server.put(bucket, key, "");
        }
        List<String> deleted = new ArrayList<>();
        for (S3Object object :
                s3.listObjectsV2Paginator(r -> r.bucket(bucket).maxKeys(2)).contents()) {
            s3.deleteObject(r -> r.bucket(bucket).key(object.key()));
            deleted.add(object.key());
        }
        assertThat(deleted).isEqualTo(keys);
    }

    private List<String> namesUnder(String prefix) {
        ListObjectsV2Response page =
                s3.listObjectsV2(r -> r.bucket(bucket).prefix(prefix).delimiter("/"));
        List<String> names = new ArrayList<>();
        page.contents().stream().map(S3Object::key).forEach(names::add);
        page.commonPrefixes().stream().map(CommonPrefix::prefix).forEach(names::add);
        return names;
    }
}

package io.onefold.s3;

import static io.onefold.s3.TestServer.randomBytes;
import static io.onefold.s3.TestServer.randomText;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ChecksumAlgorithm;
import software.amazon.awssdk.services.s3.model.ChecksumMode;

/** Every way to send a body, whole, damaged and cut short. */
class BodyTest extends RefusalTestBase {
    /** The text for which catalogues of checksums give a check value. */
    private static final String DIGITS = "123456789";

    private static final String CRC32_OF_DIGITS = "x-amz-checksum-crc32:y/Q5Jg==";

    enum Form {
        PLAIN,
        SIGNED_CHUNKS,
        SIGNED_CHUNKS_WITH_TRAILER,
        UNSIGNED_CHUNKS_WITH_TRAILER
    }

    static Stream<Arguments> framings() {
        return Stream.of(Form.values()).flatMap(form -> Stream.of(Arguments.of(form, false), Arguments.of(form, true)));
    }

    @ParameterizedTest
    @MethodSource("framings")
    void everyFormIsStoredAsItsData(Form form, boolean inHttpChunks) throws IOException {
        assertThat(server.send(put(form, inHttpChunks, CRC32_OF_DIGITS)).status())
                .isEqualTo(200);
        RawConnection.Reply got = server.send(raw("GET", "/k"));
        assertThat(got.body()).isEqualTo(DIGITS);
        assertThat(got.headers()).containsEntry("content-encoding", "gzip");
    }

    @ParameterizedTest
    @MethodSource("framings")
    void aBodyCutShortAnywhereStoresNothing(Form form, boolean inHttpChunks) throws IOException {
        String request = put(form, inHttpChunks, CRC32_OF_DIGITS);
        for (int end = request.indexOf("\r\n\r\n") + 4; end < request.length(); end++) {
            assertRefused("400 IncompleteBody", request.substring(0, end));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "PLAIN, 400 XAmzContentSHA256Mismatch",
        "SIGNED_CHUNKS, 403 SignatureDoesNotMatch",
        "SIGNED_CHUNKS_WITH_TRAILER, 403 SignatureDoesNotMatch",
        "UNSIGNED_CHUNKS_WITH_TRAILER, 400 BadDigest"
    })
    void aChangedByteStoresNothing(Form form, String outcome) throws IOException {
        String request = put(form, false, CRC32_OF_DIGITS);
        int last = request.lastIndexOf(form == Form.PLAIN ? "9" : "\n56789\r") + (form == Form.PLAIN ? 0 : 5);
        assertRefused(outcome, request.substring(0, last) + "0" + request.substring(last + 1));
    }

    @Test
    void aTrailerMustBeThereAndBeSigned() throws IOException {
        assertRefused("400 MalformedTrailerError", unsignedChunks("9\r\n123456789\r\n0\r\n\r\n"));
        assertRefused(
                "400 MalformedTrailerError",
                unsignedChunks("9\r\n123456789\r\n0\r\n" + CRC32_OF_DIGITS + "\r\nmore:1\r\n\r\n"));
        assertRefused("400 BadDigest", unsignedChunks("9\r\n123456789\r\n0\r\nx-amz-checksum-crc32:*\r\n\r\n"));
        assertRefused(
                "403 SignatureDoesNotMatch",
                put(Form.SIGNED_CHUNKS_WITH_TRAILER, false, "x-amz-checksum-crc32:AAAAAA==")
                        .replace("AAAAAA==", "y/Q5Jg=="));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "8\r\n12345678",
                "a\r\n1234567890",
                "8\r\n123456789",
                "-9\r\n123456789",
                "ffffffffffffffff\r\n123456789",
                "7fffffffffffffff\r\n123456789",
                "\r\n123456789"
            })
    void chunksMustAddUpToTheStatedLength(String chunk) throws IOException {
        assertRefused("400 IncompleteBody", unsignedChunks(chunk + "\r\n0\r\n" + CRC32_OF_DIGITS + "\r\n\r\n"));
    }

    @Test
    void chunksThatWereNotDeclaredAreNeverStoredAsData() throws IOException {
        RawRequest request =
                raw("PUT", "/k").body("9\r\n123456789\r\n0\r\n\r\n").header("content-encoding", "aws-chunked");
        assertRefused("400 IncompleteBody", request.header("x-amz-decoded-content-length", "9"));
    }

    @Test
    void aLargeBodyThatFailsAtItsEndStoresNothing() throws IOException {
        String request = raw("PUT", "/k").body(randomText(1, 6 << 20) + "a").whole();
        assertRefused("400 IncompleteBody", request.substring(0, request.length() - 1));
        assertRefused("400 XAmzContentSHA256Mismatch", request.substring(0, request.length() - 1) + "b");
    }

    @ParameterizedTest
    @CsvSource({
        "crc32, cbf43926",
        "crc32c, e3069283",
        "crc64nvme, ae8b14860a799888",
        "sha1, f7c3bc1d808e04732adf679965ccc34ca7ae3441",
        "sha256, 15e2b0d3c33891ebb0f1ef609ec419420c20e320ce94c65fbc8c3312448eb225"
    })
    void eachChecksumIsCheckedAndKept(String algorithm, String hex) throws IOException {
        String header = "x-amz-checksum-" + algorithm;
        String right = Base64.getEncoder().encodeToString(HexFormat.of().parseHex(hex));
        String wrong = Base64.getEncoder().encodeToString(new byte[hex.length() / 2]);
        assertRefused("400 BadDigest", raw("PUT", "/k").body(DIGITS).header(header, wrong));
        assertRefused("400 InvalidRequest", raw("PUT", "/k").body(DIGITS).header(header, hex));
        assertRefused("400 BadDigest", put(Form.SIGNED_CHUNKS_WITH_TRAILER, false, header + ":" + wrong));

        assertThat(server.send(raw("PUT", "/k").body(DIGITS).header(header, right))
                        .headers())
                .containsEntry(header, right);
        assertThat(server.send(put(Form.UNSIGNED_CHUNKS_WITH_TRAILER, true, header + ":" + right))
                        .headers())
                .containsEntry(header, right);
        RawRequest get = raw("GET", "/k").header("x-amz-checksum-mode", "ENABLED");
        assertThat(server.send(get).headers()).containsEntry(header, right);
        assertThat(server.send(get.header("range", "bytes=1-2")).headers()).doesNotContainKey(header);
    }

    @Test
    void contentMd5IsChecked() throws IOException {
        assertRefused("400 BadDigest", raw("PUT", "/k").bodyWithMd5("other").body(DIGITS));
        assertRefused("400 InvalidDigest", raw("PUT", "/k").body(DIGITS).header("content-md5", "c2hvcnQ="));
        assertThat(server.send(raw("PUT", "/k").bodyWithMd5(DIGITS)).status()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({
        "true, WHEN_REQUIRED,",
        "false, WHEN_REQUIRED,",
        "false, WHEN_SUPPORTED, CRC32",
        "true, WHEN_SUPPORTED, CRC32_C",
        "true, WHEN_SUPPORTED, SHA1",
        "true, WHEN_SUPPORTED, SHA256"
    })
    void theSdkSendsInEachOfItsWays(boolean chunked, RequestChecksumCalculation when, ChecksumAlgorithm algorithm) {
        byte[] bytes = randomBytes(2, 300_000);
        try (S3Client client = server.client()
                .requestChecksumCalculation(when)
                .serviceConfiguration(settings -> settings.chunkedEncodingEnabled(chunked))
                .build()) {
            client.putObject(r -> r.bucket(bucket).key("k").checksumAlgorithm(algorithm), RequestBody.fromBytes(bytes));
        }
        assertThat(s3.getObjectAsBytes(r -> r.bucket(bucket).key("k").checksumMode(ChecksumMode.ENABLED))
                        .asByteArray())
                .isEqualTo(bytes);
        assertThat(s3.listObjectsV2(r -> r.bucket(bucket)).contents().getFirst().checksumAlgorithm())
                .isEqualTo(Stream.ofNullable(algorithm).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", DIGITS})
    void aClientThatAsksIsToldToContinue(String body) throws IOException {
        try (RawConnection client = server.connect()) {
            assertThat(client.send(raw("PUT", "/k")
                                    .body(body)
                                    .header("expect", "100-continue")
                                    .head())
                            .read()
                            .status())
                    .isEqualTo(100);
            assertThat(client.send(body).read().status()).isEqualTo(200);
            assertThat(client.send(raw("GET", "/k").whole()).read().body()).isEqualTo(body);
        }
    }

    @Test
    void aClientThatAsksIsRefusedBeforeItSends() throws IOException {
        Map<String, RawRequest> requests = Map.of(
                "403 SignatureDoesNotMatch", raw("PUT", "/k").secretKey("wrong"),
                "404 NoSuchBucket", new RawRequest("PUT", "/missing/k"),
                "404 NoSuchUpload", raw("PUT", "/k?partNumber=1&uploadId=none"),
                "412 PreconditionFailed", raw("PUT", "/k").header("if-none-match", "*"));
        for (Map.Entry<String, RawRequest> request : requests.entrySet()) {
            assertRefused(
                    request.getKey(),
                    request.getValue()
                            .body(DIGITS)
                            .header("expect", "100-continue")
                            .head());
        }
    }

    private RawRequest unsignedChunks(String body) {
        return raw("PUT", "/k")
                .body(body)
                .header("x-amz-content-sha256", "STREAMING-UNSIGNED-PAYLOAD-TRAILER")
                .header("x-amz-decoded-content-length", "9")
                .header("x-amz-trailer", "x-amz-checksum-crc32");
    }

    /** A whole request that puts the digits, in two chunks if the form has chunks. */
    private String put(Form form, boolean inHttpChunks, String trailer) {
        RawRequest request =
                raw("PUT", "/k").body(DIGITS).without("content-length").header("content-encoding", "gzip");
        if (form != Form.PLAIN) {
            request.header("content-encoding", "gzip,aws-chunked").header("x-amz-decoded-content-length", "9");
        }
        String trailerName = trailer.substring(0, trailer.indexOf(':'));
        switch (form) {
            case PLAIN -> {}
            case SIGNED_CHUNKS -> request.header("x-amz-content-sha256", "STREAMING-AWS4-HMAC-SHA256-PAYLOAD");
            case SIGNED_CHUNKS_WITH_TRAILER ->
                request.header("x-amz-content-sha256", "STREAMING-AWS4-HMAC-SHA256-PAYLOAD-TRAILER")
                        .header("x-amz-trailer", trailerName);
            case UNSIGNED_CHUNKS_WITH_TRAILER ->
                request.header("x-amz-content-sha256", "STREAMING-UNSIGNED-PAYLOAD-TRAILER")
                        .header("x-amz-trailer", trailerName);
        }
        if (inHttpChunks) {
            return request.header("transfer-encoding", "chunked").head()
                    + RawRequest.httpChunked(encode(form, request, trailer));
        }
        request.header(
                "content-length",
                Integer.toString(encode(form, request, trailer).length()));
        return request.head() + encode(form, request, trailer);
    }

    private static String encode(Form form, RawRequest request, String trailer) {
        request.head();
        Supplier<String> signed =
                () -> request.signedChunk("1234") + request.signedChunk("56789") + request.signedChunk("");
        return switch (form) {
            case PLAIN -> DIGITS;
            case SIGNED_CHUNKS -> signed.get() + "\r\n";
            case SIGNED_CHUNKS_WITH_TRAILER -> signed.get() + request.signedTrailer(trailer);
            case UNSIGNED_CHUNKS_WITH_TRAILER -> "4\r\n1234\r\n5\r\n56789\r\n0\r\n" + trailer + "\r\n\r\n";
        };
    }
}

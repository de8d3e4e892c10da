package io.onefold.s3.internal.post;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import io.onefold.s3.HtmlForm;
import io.onefold.s3.TestServer;
import io.onefold.s3.internal.auth.Authenticator;
import io.onefold.s3.internal.wire.S3Request;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Forms as browsers and libraries send them, up to the file's last byte. */
class PostUploadTest {
    private static final String BASE = "{'bucket': 'photos'}, ['starts-with', '$key', ''], ";
    private static final InstantSource CLOCK = InstantSource.fixed(Instant.parse("2015-12-29T00:00:00Z"));
    private static final Map<String, Authenticator.Key> KEYS =
            Map.of(TestServer.ACCESS_KEY, new Authenticator.Key("ann", TestServer.SECRET_KEY));

    @Test
    void fieldsBecomeTheHeadersOfAPut() throws IOException {
        PostUpload upload = accept(new HtmlForm()
                .field("KEY", "up/${filename}")
                .field("acl", "public-read")
                .field("Content-Type", "image/png")
                .field("Cache-Control", "")
                .field("x-amz-meta-tag", "a")
                .field("X-Amz-Meta-Tag", "\u00e9 ${filename}")
                .field("x-amz-trailer", "x-amz-checksum-crc32")
                .field("tagging", "<Tagging/>")
                .field("colour", "red")
                .file("C:\\Users\\me\\a; b.png", "picture")
                .field("x-amz-meta-late", "ignored"));
        assertThat(upload.caller().user()).isEmpty();
        assertThat(upload.request().key()).isEqualTo("up/a; b.png");
        assertThat(upload.request().headers())
                .isEqualTo(Map.of(
                        "x-amz-acl",
                        "public-read",
                        "content-type",
                        "image/png",
                        "x-amz-meta-tag",
                        "a,\u00c3\u00a9 a; b.png"));
        assertThat(upload.tagging()).contains("<Tagging/>");
        assertThat(upload.file()).hasContent("picture");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name=file; filename=plain.txt | plain.txt
            filename="first.txt"; name="file" | first.txt
            name="file"; filename="say \\"hi\\".txt" | say "hi".txt
            name=file; filename="=?utf-8?B?w6k=?="; filename*=utf-8''%C3%A9+.txt | \u00e9+.txt
            name="File"; filename="/home/me/../x" | x
            """)
    void aFileIsNamedAsEachClientDoesIt(String parameters, String key) throws IOException {
        assertThat(accept(new HtmlForm().field("key", "${filename}").part(parameters, ""))
                        .request()
                        .key())
                .isEqualTo(key);
    }

    @Test
    void aFileThatResemblesTheBoundarySurvivesAnySplitOfTheBody() throws IOException {
        long seed = 11;
        Random random = new Random(seed);
        String delimiter = "\r\n--" + HtmlForm.BOUNDARY;
        for (int round = 0; round < 200; round++) {
            StringBuilder content = new StringBuilder();
            for (int i = random.nextInt(1 << random.nextInt(13)); i > 0; i--) {
                content.append((char) random.nextInt('A')).append(delimiter, 0, random.nextInt(delimiter.length()));
            }
            String body = "preamble\r\n"
                    + new HtmlForm()
                            .field("key", "k")
                            .file("f", content.toString())
                            .body() + "epilogue";
            int maxRead = 1 << random.nextInt(17);
            InputStream split = new FilterInputStream(stream(body)) {
                @Override
                public int read(byte[] target, int offset, int length) throws IOException {
                    return in.read(target, offset, Math.min(length, 1 + random.nextInt(maxRead)));
                }
            };
            assertThat(new String(accept(HtmlForm.CONTENT_TYPE, split).file().readAllBytes(), ISO_8859_1))
                    .as("seed %d, round %d", seed, round)
                    .isEqualTo(content.toString());
        }
    }

    @Test
    void aFormThatIsCutAnywhereFails() {
        String body = new HtmlForm()
                .field("key", "k")
                .file("f", "content")
                .field("submit", "Send")
                .body()
                .stripTrailing();
        for (int length = 0; length < body.length(); length++) {
            InputStream cut = stream(body.substring(0, length));
            assertThatThrownBy(() -> accept(HtmlForm.CONTENT_TYPE, cut).file().readAllBytes())
                    .hasMessageStartingWith("MalformedPOSTRequest");
        }
    }

    @Test
    void aFormWithoutItsFileIsReadNoFurtherThanTheLimit() {
        ByteArrayInputStream body = stream(
                new HtmlForm().field("key", "k".repeat(1 << 20)).file("f", "").body());
        assertThatThrownBy(() -> accept(HtmlForm.CONTENT_TYPE, body)).hasMessageStartingWith("MaxPostPreData");
        assertThat(body.available()).isGreaterThan(900_000);
    }

    static Stream<Arguments> badForms() {
        String big = "x".repeat(21 << 10);
        return Stream.of(
                Arguments.of(new HtmlForm().file("f", "").field("key", "late"), "InvalidArgument"),
                Arguments.of(keyed(), "IncorrectNumberOfFiles"),
                Arguments.of(keyed().file("a", "").file("b", ""), "IncorrectNumberOfFiles"),
                Arguments.of(keyed().field("key", "other").file("f", ""), "InvalidArgument"),
                Arguments.of(keyed().field("bucket", "other").file("f", ""), "InvalidArgument"),
                Arguments.of(
                        keyed().field("acl", "private")
                                .field("x-amz-acl", "public-read")
                                .file("f", ""),
                        "InvalidArgument"),
                Arguments.of(keyed().part("name=\"a\"", "\u00ff").file("f", ""), "MalformedPOSTRequest"),
                Arguments.of(keyed().part("filename=\"a\"", ""), "MalformedPOSTRequest"),
                Arguments.of(keyed().part("name=\"file", ""), "MalformedPOSTRequest"),
                Arguments.of(keyed().file("f", "a\r\n--" + HtmlForm.BOUNDARY + "b"), "MalformedPOSTRequest"),
                Arguments.of(keyed().field("x-ignore-a", big).file("f", ""), "MaxPostPreData"),
                Arguments.of(keyed().file("f", "").field("after", big), "MaxPostPreData"),
                Arguments.of(keyed().field("a", "${filename}".repeat(99)).file("f".repeat(999), ""), "MaxPostPreData"),
                Arguments.of(
                        keyed().field("AWSAccessKeyId", TestServer.ACCESS_KEY).file("f", ""), "InvalidArgument"),
                Arguments.of(keyed().field("x-amz-signature", "00").file("f", ""), "InvalidArgument"),
                Arguments.of(keyed().allowing("['starts-with', '$key', '']").file("f", ""), "AccessDenied"),
                Arguments.of(keyed().allowing(BASE).field("acl", "public-read").file("f", ""), "AccessDenied"),
                Arguments.of(
                        keyed().allowing(BASE)
                                .field("x-amz-security-token", "t")
                                .file("f", ""),
                        "InvalidToken"),
                Arguments.of(
                        keyed().signedPolicy("{'expiration': '2015-12-28T23:59:59Z', 'conditions': [" + BASE + "]}")
                                .file("f", ""),
                        "AccessDenied"),
                Arguments.of(
                        keyed().signedPolicy("{'expiration': '2999-01-01', 'conditions': []}")
                                .file("f", ""),
                        "InvalidPolicyDocument"),
                Arguments.of(keyed().signedPolicy("{'conditions': []}").file("f", ""), "InvalidPolicyDocument"),
                Arguments.of(keyed().signedPolicy("[".repeat(9000)).file("f", ""), "InvalidPolicyDocument"),
                Arguments.of(keyed().signedPolicy("").file("f", ""), "InvalidPolicyDocument"));
    }

    @ParameterizedTest(name = "[{index}] {1}")
    @MethodSource("badForms")
    void aBadFormIsRefused(HtmlForm form, String code) {
        assertThatThrownBy(() -> accept(form).file().readAllBytes()).hasMessageStartingWith(code);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'Content-Type': 'image/png'} | image/png | ok
            ['eq', '$content-type', 'image/png'] | image/PNG | AccessDenied
            ['Starts-With', '$Content-Type', 'image/'] | image/png, image/gif | ok
            ['starts-with', '$Content-Type', 'image/'] | image/png,text/html | AccessDenied
            ['eq', '$Content-Type', 'a\\$'], {'acl': 'private'} | a$ | AccessDenied
            ['eq', '$Content-Type', 'a\\$'], ['starts-with', '$acl', ''] | a$ | ok
            {'Content-Type': 'a'}, {'bucket': 'other'} | a | AccessDenied
            {'Content-Type': 'a'}, ['content-length-range', 5, '5'] | a | ok
            {'Content-Type': 'a'}, ['content-length-range', 0, 4], ['content-length-range', 0, 9] | a | EntityTooLarge
            {'Content-Type': 'a'}, ['content-length-range', 6, 9] | a | EntityTooSmall
            ['content-length-range', -1, 9] | a | InvalidPolicyDocument
            ['content-length-range', 0] | a | InvalidPolicyDocument
            ['ends-with', '$Content-Type', 'a'] | a | InvalidPolicyDocument
            ['eq', 'Content-Type', 'a'] | a | InvalidPolicyDocument
            {} | a | InvalidPolicyDocument
            """)
    void eachConditionIsHeld(String conditions, String contentType, String outcome) throws IOException {
        HtmlForm form = keyed().field("Content-Type", contentType)
                .field("x-ignore-me", "x")
                .allowing(BASE + conditions)
                .file("f", "12345");
        if (outcome.equals("ok")) {
            PostUpload upload = accept(form);
            assertThat(upload.caller().user()).isEqualTo("ann");
            assertThat(upload.caller().authType()).isEqualTo("POST");
            assertThat(upload.file()).hasContent("12345");
        } else {
            assertThatThrownBy(() -> accept(form).file().readAllBytes()).hasMessageStartingWith(outcome);
        }
    }

    @Test
    void aFileThatFailedNeverEnds() throws IOException {
        InputStream file = accept(keyed().allowing(BASE + "['content-length-range', 9, 9]")
                        .file("f", "short"))
                .file();
        for (int i = 0; i < 2; i++) {
            assertThatThrownBy(file::readAllBytes).hasMessageStartingWith("EntityTooSmall");
        }
    }

    @Test
    void aChangedPolicyOrAnotherKindOfBodyIsRefused() {
        String body = keyed().allowing(BASE).file("f", "").body();
        assertThatThrownBy(() -> accept(HtmlForm.CONTENT_TYPE, stream(body.replace("eyJ", "IHsi"))))
                .hasMessageStartingWith("SignatureDoesNotMatch");
        assertThatThrownBy(() -> accept("multipart/form-data", stream(body))).hasMessageContaining("no boundary");
        assertThatThrownBy(() -> accept("text/plain", stream(body)))
                .hasMessageStartingWith("RequestIsNotMultiPartContent");
    }

    private static HtmlForm keyed() {
        return new HtmlForm().field("key", "k");
    }

    private static ByteArrayInputStream stream(String body) {
        return new ByteArrayInputStream(body.getBytes(ISO_8859_1));
    }

    private static PostUpload accept(HtmlForm form) throws IOException {
        return accept(HtmlForm.CONTENT_TYPE, stream(form.body()));
    }

    private static PostUpload accept(String contentType, InputStream body) throws IOException {
        HttpRequest head = new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.POST, "/photos");
        head.headers().set("Content-Type", contentType);
        Authenticator authenticator = new Authenticator(key -> Optional.ofNullable(KEYS.get(key)), null, CLOCK);
        return PostUpload.accept(new S3Request(head), body, authenticator, CLOCK);
    }
}

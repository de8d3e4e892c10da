package io.onefold.s3;

import static io.onefold.s3.TestServer.etagOf;
import static io.onefold.s3.TestServer.randomText;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.Tag;

/** Uploads from a browser's form, through to the store. */
class PostObjectTest extends RefusalTestBase {

    @Test
    void aSignedFormStoresItsFileWithItsFields() throws IOException {
        String content = randomText(1, 3 << 20);
        RawConnection.Reply reply = server.send(post(form(
                        "key", "up/${filename}",
                        "Content-Type", "image/png",
                        "x-amz-meta-note", "two words",
                        "tagging", "<Tagging><TagSet><Tag><Key>a</Key><Value>b</Value></Tag></TagSet></Tagging>")
                .file("\u00e9 1.png", content)));
        assertThat(reply.status()).isEqualTo(204);
        assertThat(reply.headers())
                .containsEntry("etag", etagOf(content.getBytes(ISO_8859_1)))
                .containsEntry("location", "http://127.0.0.1/" + bucket + "/up/%C3%A9%201.png");

        String key = "up/\u00e9 1.png";
        assertThat(server.stored(bucket, key)).isEqualTo(content);
        HeadObjectResponse head = s3.headObject(r -> r.bucket(bucket).key(key));
        assertThat(head.contentType()).isEqualTo("image/png");
        assertThat(head.metadata()).isEqualTo(Map.of("note", "two words"));
        assertThat(s3.getObjectTagging(r -> r.bucket(bucket).key(key)).tagSet())
                .containsExactly(Tag.builder().key("a").value("b").build());
    }

    @Test
    void theFormChoosesTheAnswer() throws IOException {
        RawConnection.Reply created = server.send(
                post(form("key", "<a>", "success_action_status", "201").file("f", "")));
        assertThat(created.status()).isEqualTo(201);
        assertThat(created.body()).contains("<Bucket>" + bucket + "</Bucket><Key>&lt;a&gt;</Key>");

        RawConnection.Reply moved =
                server.send(post(form("key", "a&b", "success_action_redirect", "https://a.example/done?x=1#top")
                        .file("f", "")));
        assertThat(moved.status()).isEqualTo(303);
        assertThat(moved.headers())
                .containsEntry(
                        "location",
                        "https://a.example/done?x=1&bucket=" + bucket
                                + "&key=a%26b&etag=%22d41d8cd98f00b204e9800998ecf8427e%22#top");

        for (String target : List.of("javascript:alert(1)", "https://a.example/\r\nSet-Cookie: a=b")) {
            assertThat(server.send(post(form("key", "c", "redirect", target).file("f", "")))
                            .status())
                    .isEqualTo(204);
        }
    }

    @Test
    void aFormThatFailsAtItsEndStoresNothing() throws IOException {
        String whole = post(form("key", "k").file("f", randomText(2, 300_000)));
        assertRefused("400 IncompleteBody", whole.substring(0, whole.length() - 1));
        assertRefused(
                "400 MalformedPOSTRequest",
                whole.replace(HtmlForm.BOUNDARY + "--", HtmlForm.BOUNDARY.toLowerCase(Locale.ROOT) + "--"));
        assertRefused(
                "400 IncorrectNumberOfFilesInPostRequest",
                post(form("key", "k").file("a", "one").file("b", "two")));
        assertRefused(
                "400 BadDigest",
                post(form("key", "k", "x-amz-checksum-crc32", "y/Q5Jg==").file("f", "12345678")));
        for (Map.Entry<String, Integer> size : Map.of("400 EntityTooSmall", 99_999, "400 EntityTooLarge", 200_001)
                .entrySet()) {
            assertRefused(
                    size.getKey(),
                    post(new HtmlForm()
                            .field("key", "k")
                            .allowing("{'bucket': '" + bucket
                                    + "'}, {'key': 'k'}, ['content-length-range', 100000, 200000]")
                            .file("f", "x".repeat(size.getValue()))));
        }
    }

    @Test
    void aFieldThatCannotBeHonouredIsRefused() throws IOException {
        for (List<String> field : List.of(
                List.of("x-amz-copy-source", bucket + "/k"),
                List.of("x-amz-server-side-encryption", "aws:kms"),
                List.of("x-amz-object-lock-legal-hold", "ON"),
                List.of("If-None-Match", "*"),
                List.of("acl", "nonsense\r\n"),
                List.of("tagging", "<Tagging>"))) {
            int status = server.send(
                            post(form("key", "k", field.get(0), field.get(1)).file("f", "later")))
                    .status();
            assertThat(status).as(field.get(0)).isIn(400, 412, 501);
            assertUnchanged();
        }
    }

    @Test
    void aFormWithNoSignatureNeedsAGrant() throws IOException {
        String anonymous = post(new HtmlForm().field("key", "k").file("f", "later"));
        s3.putBucketPolicy(r -> r.bucket(bucket).policy("""
                {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": "*",
                  "Action": "s3:PutObject", "Resource": "arn:aws:s3:::%s/j"}]}""".formatted(bucket)));
        assertRefused("403 AccessDenied", anonymous);
        assertThat(server.send(anonymous.replace("\r\nk\r\n", "\r\nj\r\n")).status())
                .isEqualTo(204);
        assertThat(server.stored(bucket, "j")).isEqualTo("later");
    }

    /** A signed form with these names and values, whose policy allows them to be anything. */
    private HtmlForm form(String... fields) {
        HtmlForm form = new HtmlForm();
        StringBuilder conditions = new StringBuilder("{'bucket': '" + bucket + "'}");
        for (int i = 0; i < fields.length; i += 2) {
            form.field(fields[i], fields[i + 1]);
            conditions.append(", ['starts-with', '$").append(fields[i]).append("', '']");
        }
        return form.allowing(conditions.toString());
    }

    private String post(HtmlForm form) {
        return form.postTo("/" + bucket);
    }
}

package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;

/** Malformed XML and names, and input past a limit. */
class BadRequestTest extends RefusalTestBase {
    private static final String OBJECT = "<Object><Key>k</Key></Object>";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "k",
                "<Delete/>",
                "<Delete>" + OBJECT,
                "<Delete>" + OBJECT + "</Delete><More/>",
                "<Other>" + OBJECT + "</Other>",
                "<Delete>" + OBJECT + "<Object/></Delete>",
                "<Delete><Object><Key>k</Key><Key>l</Key></Object></Delete>",
                "<Delete><Object><Key>k<b/></Key></Object></Delete>",
                "<Delete><Object><Key>k\u00ff</Key></Object></Delete>",
                "<Delete><Object><Key>&k;</Key></Object></Delete>",
                "<!DOCTYPE Delete [<!ENTITY k 'k'>]><Delete><Object><Key>&k;</Key></Object></Delete>",
                "<!DOCTYPE Delete [\u0001]><Delete>" + OBJECT + "</Delete>",
                "<!DOCTYPE Delete [",
                "<?xml version='1.0'?>\n<!-- < --><?a <?><!DOCTYPE Delete [\u0001",
                "<!DOCTYPE Delete><Delete>" + OBJECT + "</Delete>"
            })
    void malformedXmlDeletesNothing(String xml) throws IOException {
        assertRefused("400 MalformedXML", delete(xml));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<Delete>" + OBJECT + "</Delete>",
                "\u00ef\u00bb\u00bf<?xml version='1.0' encoding='utf-8'?>\r\n<Delete>\r\n  " + OBJECT
                        + "\r\n</Delete>\r\n",
                "\n  <?xml version='1.0'?>\n<Delete>" + OBJECT + "</Delete>",
                "<s3:Delete xmlns:s3='http://s3.amazonaws.com/doc/2006-03-01/'><s3:Object><s3:Key>&#x6b;</s3:Key></s3:Object></s3:Delete>",
                "<Delete><!-- <!DOCTYPE --><Object><Key><![CDATA[k]]></Key><VersionId>null</VersionId></Object></Delete>"
            })
    void xmlIsReadHoweverItIsWritten(String xml) throws IOException {
        assertThat(server.send(delete(xml)).body()).contains("<Deleted><Key>k</Key>");
        assertFails("404 NoSuchKey", () -> get("k"));
    }

    @Test
    void aBatchDeleteNeedsARightDigest() throws IOException {
        String xml = "<Delete>" + OBJECT + "</Delete>";
        assertRefused("400 InvalidRequest", raw("POST", "?delete").body(xml));
        assertRefused("400 BadDigest", delete("other").body(xml));
        assertRefused("400 BadDigest", raw("POST", "?delete").body(xml).header("x-amz-checksum-crc32", "AAAAAA=="));
    }

    @Test
    void malformedXmlMakesNoBucketAndCompletesNoUpload() throws IOException {
        assertRefused("400 MalformedXML", new RawRequest("PUT", "/unmade").body("<CreateBucketConfiguration>"));
        assertFails("404 NoSuchBucket", () -> s3.headBucket(r -> r.bucket("unmade")));

        String id = s3.createMultipartUpload(r -> r.bucket(bucket).key("k")).uploadId();
        String etag = s3.uploadPart(
                        r -> r.bucket(bucket).key("k").uploadId(id).partNumber(1), RequestBody.fromString("part"))
                .eTag();
        String good = "<CompleteMultipartUpload><Part><PartNumber>1</PartNumber><ETag>" + etag
                + "</ETag></Part></CompleteMultipartUpload>";
        for (String xml : List.of(
                good.substring(0, good.length() - 1), good.replace(">1<", ">one<"), good.replace("ETag", "Tag"))) {
            assertRefused("400 MalformedXML", raw("POST", "/k?uploadId=" + id).body(xml));
        }
        assertThat(server.send(raw("POST", "/k?uploadId=" + id).body(good)).status())
                .isEqualTo(200);
    }

    @Test
    void xmlPastALimitIsRefused() throws IOException {
        assertRefused(
                "400 MalformedXML", delete("<Delete>" + OBJECT + "<a>".repeat(16) + "</a>".repeat(16) + "</Delete>"));
        assertRefused("400 MalformedXML", delete("<Delete>" + OBJECT + "<a/>".repeat(80_000) + "</Delete>"));

        assertRefused("400 MalformedXML", delete("<!----> ".repeat(200_000) + "<!DOCTYPE Delete [\u0001"));

        String large = "<Delete>" + OBJECT + " ".repeat(8 << 20) + "</Delete>";
        assertRefused("400 MaxMessageLengthExceeded", delete(large).head());
        assertRefused("400 MaxMessageLengthExceeded", delete(large).inHttpChunks());

        String roomy = "<Delete>" + " ".repeat(1 << 20) + OBJECT + "</Delete>";
        assertThat(server.send(delete(roomy).inHttpChunks()).body()).contains("<Deleted>");
    }

    @Test
    void aSizePastItsLimitIsRefusedFromTheHeadAlone() throws IOException {
        String part = "/k?partNumber=1&uploadId="
                + s3.createMultipartUpload(r -> r.bucket(bucket).key("k")).uploadId();
        assertRefused("400 EntityTooLarge", raw("PUT", part).header("content-length", Long.toString((5L << 30) + 1)));
        assertRefused("400 EntityTooLarge", raw("PUT", "/k").header("content-length", Long.toString((5L << 40) + 1)));
        assertRefused("411 MissingContentLength", raw("PUT", "/k").without("content-length"));
    }

    @Test
    void keysAndMetadataHaveS3sLimits() throws IOException {
        assertRefused("400 KeyTooLongError", raw("PUT", "/a" + "%C3%A9".repeat(512)));
        assertRefused(
                "400 KeyTooLongError",
                delete("<Delete>" + OBJECT + "<Object><Key>" + "a".repeat(1025) + "</Key></Object></Delete>"));
        assertRefused("400 MetadataTooLarge", raw("PUT", "/k").header("x-amz-meta-a", "b".repeat(2048)));
        assertRefused("400 MetadataTooLarge", raw("POST", "/k?uploads").header("x-amz-meta-a", "b".repeat(2048)));
        assertRefused(
                "400 RequestHeaderSectionTooLarge", raw("PUT", "/k").header("x-amz-meta-a", "b".repeat(17 << 10)));
        assertThat(server.send(raw("PUT", "/k").header("x-amz-meta-a", "b".repeat(2047)))
                        .status())
                .isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/k%", "/k%4", "/k%zz", "/k%FF", "/k%C0%AF", "/k%ED%A0%80", "/k\u00ff", "/k?x-id=%FF"})
    void aTargetThatIsNotUtf8IsRefused(String afterBucket) throws IOException {
        assertRefused("400 InvalidURI", raw("PUT", afterBucket));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/", "bucket", "bucket/", "//k"})
    void aCopyWithoutASourceIsNotAnEmptyPut(String source) throws IOException {
        assertRefused("400 InvalidArgument", raw("PUT", "/k").header("x-amz-copy-source", source));
    }

    @Test
    void anErrorQuotesTheClientAsTextAndAlwaysParses() {
        assertThatThrownBy(() -> get("<b>&\u0001")).hasMessageContaining("<b>&\uFFFD");
    }

    private RawRequest delete(String xml) {
        return raw("POST", "?delete").bodyWithMd5(xml);
    }
}

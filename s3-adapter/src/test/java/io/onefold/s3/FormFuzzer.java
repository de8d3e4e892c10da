package io.onefold.s3;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.s3.internal.post.PostUpload;
import io.onefold.s3.internal.wire.S3Error;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.TreeMap;

/**
 * A Jazzer target: any form is accepted or gets an error, the same whether it comes at once or a byte at a time. The
 * input's first line is a policy, which is signed and sent in front of the rest.
 */
public final class FormFuzzer {
    private static final String HEAD = "POST /bucket HTTP/1.1\nContent-Type: multipart/form-data; boundary=B";

    private FormFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        assertThat(outcome(input, 1)).isEqualTo(outcome(input, Integer.MAX_VALUE));
    }

    static String outcome(byte[] input, int maxRead) throws IOException {
        String[] policyAndParts = new String(input, ISO_8859_1).split("\n", 2);
        HtmlForm signature =
                policyAndParts[0].isEmpty() ? new HtmlForm() : new HtmlForm().signedPolicy(policyAndParts[0]);
        String body = signature.body().replace(HtmlForm.BOUNDARY, "B").replace("--B--\r\n", "")
                + Fuzzing.withCrLf(policyAndParts[policyAndParts.length - 1]);
        InputStream sent = new FilterInputStream(new ByteArrayInputStream(body.getBytes(ISO_8859_1))) {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                return in.read(target, offset, Math.min(length, maxRead));
            }
        };
        try {
            PostUpload upload = PostUpload.accept(Fuzzing.request(HEAD), sent, Fuzzing.AUTHENTICATOR, Fuzzing.CLOCK);
            String file = new String(upload.file().readAllBytes(), ISO_8859_1);
            assertThat(body).contains("\r\n\r\n" + file + "\r\n--B");
            assertThat(file).doesNotContain("\r\n--B");
            int status =
                    upload.success("\"etag\"", "http://store.test/bucket/key").status();
            return status + " " + upload.request().key() + " "
                    + new TreeMap<>(upload.request().headers()) + " " + file;
        } catch (S3Error e) {
            Fuzzing.requireClientsFault(e);
            return e.code();
        }
    }
}

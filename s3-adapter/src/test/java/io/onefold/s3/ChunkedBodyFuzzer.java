package io.onefold.s3;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.s3.internal.auth.Caller;
import io.onefold.s3.internal.body.Payload;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** A Jazzer target: any {@code aws-chunked} body decodes or gets an error, and no edit changes what a signed one holds. */
public final class ChunkedBodyFuzzer {
    private static final String TRAILER = "x-amz-checksum-crc32";

    private ChunkedBodyFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        String text = new String(input, ISO_8859_1);
        for (int size = 0; size < 10; size += 3) {
            int promised = size;
            decode(request("STREAMING-UNSIGNED-PAYLOAD-TRAILER", size).head(), text)
                    .ifPresent(data -> assertThat(data).hasSize(promised));
        }

        RawRequest request = request("STREAMING-AWS4-HMAC-SHA256-PAYLOAD-TRAILER", input.length);
        String head = request.head();
        StringBuilder body = new StringBuilder();
        for (int start = 0; start < input.length; ) {
            int end = Math.min(input.length, start + 1 + (input[start] & 0xFF));
            body.append(request.signedChunk(text.substring(start, end)));
            start = end;
        }
        body.append(request.signedChunk("")).append(request.signedTrailer(TRAILER + ":AAAAAA=="));
        assertThat(decode(head, body.toString())).contains(text);

        for (int i = 0; i + 3 < Math.min(input.length, 12); i += 4) {
            int at = ((input[i] & 0xFF) << 8 | (input[i + 1] & 0xFF)) % (body.length() + 1);
            body.replace(at, at + (input[i + 2] & 0xFF), text.substring(i + 3, i + 3 + (input[i + 3] & 1)));
            decode(head, body.toString()).ifPresent(data -> assertThat(data).isEqualTo(text));
        }
    }

    private static RawRequest request(String form, int size) {
        return new RawRequest("PUT", "/bucket/key")
                .header("x-amz-date", Dates.signature(Fuzzing.NOW))
                .header("x-amz-content-sha256", form)
                .header("x-amz-trailer", TRAILER)
                .header("x-amz-decoded-content-length", Integer.toString(size));
    }

    private static Optional<String> decode(String head, String body) throws IOException {
        S3Request request = Fuzzing.request(head);
        Caller caller = Fuzzing.AUTHENTICATOR.authenticate(request);
        try {
            InputStream sent = new ByteArrayInputStream(body.getBytes(ISO_8859_1));
            return Optional.of(new String(new Payload(request, caller, sent, -1).readAllBytes(), ISO_8859_1));
        } catch (S3Error e) {
            Fuzzing.requireClientsFault(e);
            return Optional.empty();
        }
    }
}

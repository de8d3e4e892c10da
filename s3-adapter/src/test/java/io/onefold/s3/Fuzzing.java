package io.onefold.s3;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.onefold.s3.internal.auth.Authenticator;
import io.onefold.s3.internal.wire.Domains;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** What the Jazzer targets share: a clock that stands still, the tests' key pair, and the server's HTTP decoder. */
public final class Fuzzing {
    static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
    static final InstantSource CLOCK = InstantSource.fixed(NOW);
    static final Authenticator AUTHENTICATOR = new Authenticator(
            key -> Optional.of(new Authenticator.Key("ann", TestServer.SECRET_KEY))
                    .filter(found -> key.equals(TestServer.ACCESS_KEY)),
            null,
            CLOCK);

    private static final Domains DOMAINS = new Domains(List.of("store.test"));

    private Fuzzing() {}

    /** Reads a head whose lines may end with a line feed alone, as they do in the files of inputs. */
    static S3Request request(String head) throws S3Error {
        EmbeddedChannel channel = new EmbeddedChannel(new HttpRequestDecoder());
        channel.writeInbound(Unpooled.wrappedBuffer(withCrLf(head + "\n\n").getBytes(ISO_8859_1)));
        Object first = channel.inboundMessages().peek();
        channel.finishAndReleaseAll();
        if (first instanceof HttpRequest request && request.decoderResult().isSuccess()) {
            return new S3Request(request, DOMAINS);
        }
        throw ErrorCode.BAD_REQUEST.error("The request is not valid HTTP/1.1.");
    }

    static String withCrLf(String text) {
        return text.replace("\r\n", "\n").replace("\n", "\r\n");
    }

    /** Checks that an error can be sent, and blames the client. */
    public static void requireClientsFault(S3Error error) {
        assertThat(error.toResponse("id").status()).isBetween(400, 499);
    }
}

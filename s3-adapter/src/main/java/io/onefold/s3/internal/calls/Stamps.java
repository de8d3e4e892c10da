package io.onefold.s3.internal.calls;

import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.wire.Dates;
import java.time.Instant;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/** The headers that every response has. */
final class Stamps {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private record Second(long epochSecond, String text) {}

    private static volatile Second last = new Second(Long.MIN_VALUE, "");

    private Stamps() {}

    static String newRequestId() {
        return HEX.toHexDigits(ThreadLocalRandom.current().nextLong());
    }

    static Response add(Response response, String requestId) {
        Instant now = Instant.now();
        Second second = last;
        if (second.epochSecond() != now.getEpochSecond()) {
            second = new Second(now.getEpochSecond(), Dates.http(now));
            last = second;
        }
        return response.header("x-amz-request-id", requestId)
                .header("Date", second.text())
                .header("Server", "Onefold");
    }
}

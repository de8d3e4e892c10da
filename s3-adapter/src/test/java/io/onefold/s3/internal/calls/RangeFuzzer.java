package io.onefold.s3.internal.calls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.s3.Fuzzing;
import io.onefold.s3.internal.wire.S3Error;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Jazzer target: a range header selects what arithmetic without overflow says, for objects of several sizes. */
public final class RangeFuzzer {
    private static final Pattern RANGE = Pattern.compile("(?i)bytes=([0-9]*)-([0-9]*)");
    private static final String IGNORED = "ignored";
    private static final String OUTSIDE = "InvalidRange";

    private RangeFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String header = new String(input, ISO_8859_1).strip();
        for (long size : new long[] {0, 1, 100, 5L << 40}) {
            String expected = expected(header, size);
            try {
                assertThat(ByteRange.ofRead(header, size)
                                .map(range -> range.contentRange(size))
                                .orElse(IGNORED))
                        .isEqualTo(expected);
            } catch (S3Error e) {
                Fuzzing.requireClientsFault(e);
                assertThat(e.code()).isEqualTo(expected);
            }
            try {
                assertThat(ByteRange.ofCopy(header, size).contentRange(size)).isEqualTo(expected);
            } catch (S3Error e) {
                Fuzzing.requireClientsFault(e);
            }
        }
    }

    private static String expected(String header, long size) {
        Matcher range = RANGE.matcher(header);
        if (!range.matches() || (range.group(1) + range.group(2)).isEmpty()) {
            return IGNORED;
        }
        long first;
        long last = Long.MAX_VALUE;
        if (range.group(1).isEmpty()) {
            long suffix = number(range.group(2));
            if (size == 0 && suffix > 0) {
                return IGNORED;
            }
            first = size - Math.min(size, suffix);
        } else {
            first = number(range.group(1));
            last = range.group(2).isEmpty() ? last : number(range.group(2));
        }
        if (last < first) {
            return IGNORED;
        }
        return first >= size ? OUTSIDE : "bytes " + first + "-" + Math.min(last, size - 1) + "/" + size;
    }

    private static long number(String digits) {
        return new BigInteger(digits).min(BigInteger.valueOf(Long.MAX_VALUE)).longValueExact();
    }
}

package io.onefold.s3.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DatesTest {
    @Test
    void aSignaturesTimeIsReadAsItIsWritten() {
        new Random(1)
                .longs(10_000, 0, 1L << 34)
                .mapToObj(Instant::ofEpochSecond)
                .forEach(time ->
                        assertThat(Dates.parseSignature(Dates.signature(time))).contains(time));
    }

    @Test
    void aSignaturesTimeMustExistAndHaveTheExactForm() {
        for (String text : List.of(
                "",
                "20260230T120000Z",
                "20261301T120000Z",
                "20260101T240000Z",
                "20260101T126000Z",
                "20260101T120060Z",
                "20260101 120000Z",
                "20260101T120000z",
                "20260101T120000Z ",
                "-0260101T120000Z",
                "20260101T+20000Z",
                "2026010xT120000Z",
                "20260101T12000xZ")) {
            assertThat(Dates.parseSignature(text)).as(text).isEmpty();
        }
    }

    @Test
    void anHttpDateMayHaveAnOffsetAndAnOverlongOneIsNoDate() {
        assertThat(Dates.parseHttp("Fri, 01 Jan 2027 00:30:00 +0130")).contains(Instant.parse("2026-12-31T23:00:00Z"));
        assertThat(Dates.parseHttp("Fri, 01 Jan 2027 00:30:00 GMT,".repeat(3))).isEmpty();
    }
}

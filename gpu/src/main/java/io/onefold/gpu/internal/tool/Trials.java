package io.onefold.gpu.internal.tool;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.onefold.core.spi.FingerprintDevice;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The batches that {@code gpu check} gives each device. */
final class Trials {
    /** Its samples are all sent before any answer is awaited. */
    record Trial(String name, List<Sample> samples) {}

    private static final int KIB = 1024;

    private final SplittableRandom random = new SplittableRandom(1);
    private final byte[] noise = new byte[4096 * KIB];

    private Trials() {
        random.nextBytes(noise);
    }

    static List<Trial> all() {
        return new Trials().make();
    }

    private List<Trial> make() {
        return List.of(
                new Trial("NIST's vectors", List.of(nist())),
                new Trial("every length up to 1 KiB", List.of(sample(IntStream.rangeClosed(0, KIB)))),
                new Trial(
                        "every length around 64 KiB",
                        List.of(sample(IntStream.rangeClosed(64 * KIB - 130, 64 * KIB + 130)))),
                // The longest chunk of a warp decides when all of its threads stop.
                new Trial(
                        "each padding as the longest of a warp",
                        List.of(sample(IntStream.range(0, 260 * 32).map(i -> i / 32)))),
                new Trial(
                        "lengths from 0 to 1 MiB, mixed",
                        List.of(sample(IntStream.range(0, 100).map(i -> random.nextInt((1 << (i % 21)) + 1))))),
                new Trial(
                        "32 batches at once, with different keys",
                        IntStream.rangeClosed(1, 32)
                                .mapToObj(count -> sample(random.ints(3L * count, 0, 16 * KIB)))
                                .toList()),
                new Trial("a batch that must be split", List.of(sample(random.ints(1300, 32 * KIB, 96 * KIB)))));
    }

    private Sample sample(IntStream lengths) {
        byte[] prefix = new byte[FingerprintDevice.PREFIX_BYTES];
        random.nextBytes(prefix);
        return new Sample(
                prefix,
                lengths.mapToObj(length -> ByteBuffer.wrap(noise, random.nextInt(noise.length - length), length))
                        .toList());
    }

    /** The examples for FIPS 180, with the digests as published. */
    private static Sample nist() {
        List<ByteBuffer> messages = Stream.of(
                        "",
                        "abc",
                        "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq",
                        "abcdefghbcdefghicdefghijdefghijkefghijklfghijklmghijklmn"
                                + "hijklmnoijklmnopjklmnopqklmnopqrlmnopqrsmnopqrstnopqrstu",
                        "a".repeat(1_000_000))
                .map(text -> ByteBuffer.wrap(text.getBytes(US_ASCII)))
                .toList();
        String digests = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
                + "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
                + "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"
                + "cf5b16a778af8380036ce59e7b0492370b249b11e8f07a51afac45037afee9d1"
                + "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0";
        return new Sample(new byte[0], messages, HexFormat.of().parseHex(digests));
    }
}

package io.onefold.core.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.Archives;
import io.onefold.core.Samples;
import io.onefold.core.internal.cut.Cuts;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A Jazzer target. The input is a recipe for a stream, since a fuzzer could hardly guess checksums or fill a buffer. */
public final class TarFuzzer {
    private static final int MAX_STREAM_BYTES = 400_000;
    private static final byte[] NOISE = Samples.random(1, 1 << 17);

    private TarFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        ByteArrayInputStream recipe = new ByteArrayInputStream(input);
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        while (recipe.available() > 0 && stream.size() < MAX_STREAM_BYTES) {
            int step = recipe.read();
            int length = ((recipe.read() & 0xFF) << 8 | (recipe.read() & 0xFF)) << (step >> 7);
            switch (step & 3) {
                case 0 -> stream.writeBytes(header(recipe, step));
                case 1 -> stream.write(NOISE, 0, length);
                case 2 -> stream.writeBytes(new byte[length]);
                default -> stream.writeBytes(next(recipe, length & 0xFF));
            }
        }
        Cuts.checked(stream.toByteArray(), input.length);
    }

    private static byte[] header(ByteArrayInputStream recipe, int step) {
        ByteBuffer header = ByteBuffer.allocate(Archives.BLOCK)
                .put(124, next(recipe, 12))
                .put(156, next(recipe, 1))
                .put(482, next(recipe, 1))
                .put(257, ((step & 4) == 0 ? "" : "ustar").getBytes(UTF_8));
        return Archives.sealed(
                header.array(), (step & 8) == 0 ? Archives.Dialect.USTAR : Archives.Dialect.SIGNED_CHECKSUM);
    }

    private static byte[] next(ByteArrayInputStream recipe, int count) {
        byte[] bytes = new byte[count];
        return Arrays.copyOf(bytes, Math.max(0, recipe.read(bytes, 0, count)));
    }
}

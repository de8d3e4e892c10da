package io.onefold.core.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Block;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.compress.Codec;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.BlockInfo;

/** A Jazzer target: a delta decodes to what it was made from, and a damaged one to that length or to a clear error. */
public final class DeltaFuzzer {
    private static final Codec CODEC = new Codec();

    private DeltaFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws CorruptDataException {
        Bytes all = Bytes.of(input);
        Bytes base = all.slice(0, input.length / 2);
        Bytes plain = all.slice(input.length / 4, input.length - input.length / 4);
        Bytes delta = CODEC.encodeDelta(plain, base);
        byte[] damaged = delta.toArray();
        for (int i = 0; i + 2 < Math.min(input.length, 9); i += 3) {
            damaged[((input[i] & 0xFF) << 8 | (input[i + 1] & 0xFF)) % damaged.length] ^= input[i + 2];
        }
        decodeAnything(Bytes.of(damaged), base, plain.length());
        decodeAnything(delta.slice(0, input.length % delta.length()), base, plain.length());
        decodeAnything(delta, plain, base.length());
        decodeAnything(all, base, plain.length());
        describeAnything(all);
        // Last, so that it also shows that no failure has spoilt the codec.
        assertThat(CODEC.decodeDelta(delta, base, plain.length()).toArray()).isEqualTo(plain.toArray());
    }

    private static void decodeAnything(Bytes delta, Bytes base, int length) {
        try {
            assertThat(CODEC.decodeDelta(delta, base, length).length()).isEqualTo(length);
        } catch (CorruptDataException e) {
            assertThat(e).hasMessageContaining("decode");
        }
    }

    private static void describeAnything(Bytes description) {
        try {
            BlockInfo info = BlockInfo.readFrom(new ByteSource(description));
            assertThat(info.storedLength()).isBetween(0, info.length());
            assertThat(info.length()).isLessThanOrEqualTo(Block.MAX_BYTES);
        } catch (CorruptDataException e) {
            assertThat(e.getMessage()).isNotBlank();
        }
    }
}

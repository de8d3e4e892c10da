package io.onefold.objects.internal.entry;

import io.onefold.objects.Checksum;
import io.onefold.objects.internal.codec.Encoder;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Optional;

/**
 * What sums up the bytes of an object or a part.
 *
 * @param md5 in hex; of a multipart object, the MD5 of its parts' MD5s
 */
public record Digests(long sizeBytes, String md5, Optional<Checksum> checksum) {
    static final int MD5_BYTES = 16;

    static Digests of(Fields fields) throws IOException {
        return new Digests(
                fields.get(Field.SIZE).number(),
                HexFormat.of().formatHex(fields.get(Field.MD5).raw(MD5_BYTES)),
                fields.has(Field.CHECKSUM)
                        ? Optional.of(
                                ValueCodecs.readChecksum(fields.get(Field.CHECKSUM), ValueCodecs.partCountOf(fields)))
                        : Optional.empty());
    }

    public byte[] md5Bytes() {
        return HexFormat.of().parseHex(md5);
    }

    void addTo(FieldWriter fields) {
        fields.number(Field.SIZE, sizeBytes).add(Field.MD5, new Encoder().raw(md5Bytes()));
        checksum.ifPresent(value -> fields.add(Field.CHECKSUM, ValueCodecs.write(new Encoder(), value)));
    }
}

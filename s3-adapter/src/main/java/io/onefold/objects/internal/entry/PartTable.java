package io.onefold.objects.internal.entry;

import io.onefold.core.Blob;
import io.onefold.core.BlobInput;
import io.onefold.core.BlobOutput;
import io.onefold.core.Session;
import io.onefold.objects.Checksum;
import io.onefold.objects.Limits;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** The sizes and digests of a finished object's parts. As a blob, a few stay in the leaf and many go outside it. */
public final class PartTable {
    private PartTable() {}

    public static Blob write(Session session, List<PartEntry.Summary> parts) throws IOException {
        Encoder out = Encoder.of(Format.PART_TABLE).number(parts.size());
        for (PartEntry.Summary part : parts) {
            out.number(part.number())
                    .number(part.sizeBytes())
                    .raw(part.digests().md5Bytes());
            out.number(part.checksum().isPresent() ? 1 : 0);
            part.checksum().ifPresent(checksum -> ValueCodecs.write(out, checksum));
        }
        try (BlobOutput blob = session.newBlob()) {
            blob.write(out.toBytes());
            return blob.finish();
        }
    }

    /** Empty for an object that was not uploaded in parts. */
    public static List<PartEntry.Summary> read(Session session, ObjectEntry object) throws IOException {
        ObjectEntry.Multipart multipart = object.multipart();
        if (multipart == null) {
            return List.of();
        }
        Decoder in;
        try (BlobInput blob =
                session.read(multipart.partTable(), 0, multipart.partTable().size())) {
            in = new Decoder(blob.readAllBytes(), List.of()).expect(Format.PART_TABLE);
        }
        List<PartEntry.Summary> parts = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            int number = in.numberUpTo(Limits.MAX_PARTS);
            long sizeBytes = in.number();
            String md5 = HexFormat.of().formatHex(in.raw(Digests.MD5_BYTES));
            Optional<Checksum> checksum =
                    in.numberUpTo(1) == 1 ? Optional.of(ValueCodecs.readChecksum(in, 0)) : Optional.empty();
            parts.add(
                    new PartEntry.Summary(number, object.info().lastModified(), new Digests(sizeBytes, md5, checksum)));
        }
        return parts;
    }
}

package io.onefold.objects.internal.entry;

import io.onefold.core.Blob;
import io.onefold.objects.Checksum;
import io.onefold.objects.PartInfo;
import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.sorted.Entry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Optional;

/** A part of an unfinished upload. */
public record PartEntry(Summary info, Blob data) {

    public record Summary(int number, Instant lastModified, Digests digests) implements PartInfo {
        @Override
        public long sizeBytes() {
            return digests.sizeBytes();
        }

        @Override
        public String etag() {
            return digests.md5();
        }

        @Override
        public Optional<Checksum> checksum() {
            return digests.checksum();
        }
    }

    public static int numberOf(Entry entry) {
        return ByteBuffer.wrap(entry.key()).getShort(entry.key().length - Short.BYTES);
    }

    public static String uploadIdOf(Entry entry) {
        return UploadEntry.idBefore(entry.key(), entry.key().length - Short.BYTES);
    }

    public static PartEntry decode(Entry entry) throws IOException {
        Fields fields = new Fields(entry, Format.PART);
        return new PartEntry(new Summary(numberOf(entry), fields.time(), Digests.of(fields)), fields.blob(Field.DATA));
    }

    public Entry encode(UploadEntry upload) {
        FieldWriter fields = new FieldWriter(Format.PART).number(Field.TIME, info.lastModified.toEpochMilli());
        info.digests.addTo(fields);
        return fields.blob(Field.DATA, data).toEntry(upload.partKey(info.number));
    }
}

package io.onefold.objects.internal.entry;

import io.onefold.core.Blob;
import io.onefold.objects.Checksum;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectMetadata;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.sorted.Entry;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An object, as it is stored. Its {@link Summary} is all that leaves the store, since a blob needs a session. */
public record ObjectEntry(Summary info, Blob data, @Nullable Multipart multipart) {

    public record Summary(String key, Instant lastModified, Digests digests, ObjectMetadata metadata, int partCount)
            implements ObjectInfo {
        @Override
        public long sizeBytes() {
            return digests.sizeBytes();
        }

        @Override
        public String etag() {
            return partCount == 0 ? digests.md5() : digests.md5() + "-" + partCount;
        }

        @Override
        public Optional<Checksum> checksum() {
            return digests.checksum();
        }
    }

    /**
     * What only a multipart object has.
     *
     * @param uploadId lets a completion be repeated
     * @param partTable a {@link PartTable}
     */
    public record Multipart(String uploadId, Blob partTable) {}

    public static Summary decodeInfo(Entry entry) throws IOException {
        return info(entry, new Fields(entry, Format.OBJECT));
    }

    public static ObjectEntry decode(Entry entry) throws IOException {
        Fields fields = new Fields(entry, Format.OBJECT);
        Multipart multipart = null;
        if (fields.has(Field.PART_COUNT)) {
            String uploadId =
                    fields.has(Field.UPLOAD_ID) ? fields.get(Field.UPLOAD_ID).text() : "";
            multipart = new Multipart(uploadId, fields.blob(Field.PART_TABLE));
        }
        return new ObjectEntry(info(entry, fields), fields.blob(Field.DATA), multipart);
    }

    public List<Blob> blobs() {
        return multipart == null ? List.of(data) : List.of(data, multipart.partTable);
    }

    public Entry encode(BucketEntry bucket) {
        FieldWriter fields = new FieldWriter(Format.OBJECT).number(Field.TIME, info.lastModified.toEpochMilli());
        info.digests.addTo(fields);
        fields.blob(Field.DATA, data);
        ValueCodecs.add(fields, info.metadata);
        if (multipart != null) {
            fields.number(Field.PART_COUNT, info.partCount)
                    .blob(Field.PART_TABLE, multipart.partTable)
                    .add(Field.UPLOAD_ID, new Encoder().text(multipart.uploadId));
        }
        return fields.toEntry(bucket.objectKey(info.key));
    }

    private static Summary info(Entry entry, Fields fields) throws IOException {
        return new Summary(
                Names.nameOf(entry.key()),
                fields.time(),
                Digests.of(fields),
                ValueCodecs.metadataOf(fields),
                ValueCodecs.partCountOf(fields));
    }
}

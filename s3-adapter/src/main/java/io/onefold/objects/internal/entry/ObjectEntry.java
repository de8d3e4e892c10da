package io.onefold.objects.internal.entry;

import io.onefold.core.Blob;
import io.onefold.objects.Checksum;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectMetadata;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.sorted.Entry;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A version, as it is stored. Its {@link Summary} is all that leaves the store, since a blob needs a session.
 *
 * @param data null for a delete marker
 */
public record ObjectEntry(
        Summary info, @Nullable Blob data, @Nullable Multipart multipart) {
    private static final Digests OF_A_MARKER = new Digests(0, "", Optional.empty());

    public record Summary(
            String key, long sequence, Instant lastModified, Digests digests, Traits traits, int partCount)
            implements ObjectInfo {
        @Override
        public String versionId() {
            return VersionIds.idOf(sequence);
        }

        @Override
        public boolean isDeleteMarker() {
            return digests.md5().isEmpty();
        }

        @Override
        public ObjectMetadata metadata() {
            return traits.metadata();
        }

        @Override
        public ObjectSettings settings() {
            return traits.settings();
        }

        @Override
        public boolean needsCustomerKey() {
            return traits.keyCheck() != null;
        }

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

    public static ObjectEntry marker(String key, long sequence, Instant time, String owner) {
        Traits traits = new Traits(ObjectMetadata.none(), ObjectSettings.none().withOwner(owner), null);
        return new ObjectEntry(new Summary(key, sequence, time, OF_A_MARKER, traits, 0), null, null);
    }

    public static Summary decodeInfo(Entry entry) throws IOException {
        return info(entry, new Fields(entry, Format.OBJECT));
    }

    public static ObjectEntry decode(Entry entry) throws IOException {
        Fields fields = new Fields(entry, Format.OBJECT);
        Multipart multipart = fields.has(Field.PART_COUNT)
                ? new Multipart(fields.text(Field.UPLOAD_ID, ""), fields.blob(Field.PART_TABLE))
                : null;
        Summary info = info(entry, fields);
        return new ObjectEntry(info, info.isDeleteMarker() ? null : fields.blob(Field.DATA), multipart);
    }

    public List<Blob> blobs() {
        if (data == null) {
            return List.of();
        }
        return multipart == null ? List.of(data) : List.of(data, multipart.partTable);
    }

    public ObjectEntry with(ObjectSettings settings) {
        return new ObjectEntry(
                new Summary(
                        info.key,
                        info.sequence,
                        info.lastModified,
                        info.digests,
                        info.traits.with(settings),
                        info.partCount),
                data,
                multipart);
    }

    public ObjectEntry withSequence(long sequence) {
        return new ObjectEntry(
                new Summary(info.key, sequence, info.lastModified, info.digests, info.traits, info.partCount),
                data,
                multipart);
    }

    public Entry encode(byte[] tableKey) {
        FieldWriter fields = new FieldWriter(Format.OBJECT)
                .number(Field.TIME, info.lastModified.toEpochMilli())
                .numberUnlessZero(Field.SEQUENCE, info.sequence);
        if (data == null) {
            fields.number(Field.DELETE_MARKER, 1);
        } else {
            info.digests.addTo(fields);
            fields.blob(Field.DATA, data);
        }
        info.traits.addTo(fields);
        if (multipart != null) {
            fields.number(Field.PART_COUNT, info.partCount)
                    .blob(Field.PART_TABLE, multipart.partTable)
                    .add(Field.UPLOAD_ID, new Encoder().text(multipart.uploadId));
        }
        return fields.toEntry(tableKey);
    }

    private static Summary info(Entry entry, Fields fields) throws IOException {
        return new Summary(
                Names.nameOf(entry.key()),
                fields.number(Field.SEQUENCE),
                fields.time(),
                fields.has(Field.DELETE_MARKER) ? OF_A_MARKER : Digests.of(fields),
                Traits.of(fields),
                ValueCodecs.partCountOf(fields));
    }
}

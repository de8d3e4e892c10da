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
 * @param data null for a delete marker, and for a version whose data is only in the cloud tier
 */
public record ObjectEntry(
        Summary info, @Nullable Blob data, @Nullable Multipart multipart) {
    private static final Digests OF_A_MARKER = new Digests(0, "", Optional.empty());

    public record Summary(
            String key,
            long sequence,
            Instant lastModified,
            Digests digests,
            Traits traits,
            int partCount,
            @Nullable Tiered tiered)
            implements ObjectInfo {
        public Summary(String key, long sequence, Instant lastModified, Digests digests, Traits traits, int partCount) {
            this(key, sequence, lastModified, digests, traits, partCount, null);
        }

        @Override
        public String storageClass() {
            return tiered == null ? STANDARD : tiered.storageClass();
        }

        @Override
        public boolean isLocal() {
            return tiered == null || tiered.isLocal();
        }

        @Override
        public Optional<Instant> restoredUntil() {
            return tiered == null || tiered.restoredUntilMillis() == 0
                    ? Optional.empty()
                    : Optional.of(Instant.ofEpochMilli(tiered.restoredUntilMillis()));
        }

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
        return new ObjectEntry(
                info, info.isDeleteMarker() || !info.isLocal() ? null : fields.blob(Field.DATA), multipart);
    }

    public List<Blob> blobs() {
        if (multipart == null) {
            return data == null ? List.of() : List.of(data);
        }
        return data == null ? List.of(multipart.partTable) : List.of(data, multipart.partTable);
    }

    /** With another place in the tier, or none. The data is dropped unless that place says that it is local. */
    public ObjectEntry with(@Nullable Tiered tiered, @Nullable Blob localData) {
        return new ObjectEntry(
                new Summary(
                        info.key, info.sequence, info.lastModified, info.digests, info.traits, info.partCount, tiered),
                tiered == null || tiered.isLocal() ? localData : null,
                multipart);
    }

    public ObjectEntry with(ObjectSettings settings) {
        return new ObjectEntry(
                new Summary(
                        info.key,
                        info.sequence,
                        info.lastModified,
                        info.digests,
                        info.traits.with(settings),
                        info.partCount,
                        info.tiered),
                data,
                multipart);
    }

    public ObjectEntry withSequence(long sequence) {
        return new ObjectEntry(
                new Summary(
                        info.key, sequence, info.lastModified, info.digests, info.traits, info.partCount, info.tiered),
                data,
                multipart);
    }

    public Entry encode(byte[] tableKey) {
        FieldWriter fields = new FieldWriter(Format.OBJECT)
                .number(Field.TIME, info.lastModified.toEpochMilli())
                .numberUnlessZero(Field.SEQUENCE, info.sequence);
        if (info.isDeleteMarker()) {
            fields.number(Field.DELETE_MARKER, 1);
        } else {
            info.digests.addTo(fields);
        }
        if (data != null) {
            fields.blob(Field.DATA, data);
        }
        if (info.tiered != null) {
            info.tiered.addTo(fields);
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
                ValueCodecs.partCountOf(fields),
                Tiered.of(fields));
    }
}

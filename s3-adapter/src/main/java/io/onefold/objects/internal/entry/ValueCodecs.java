package io.onefold.objects.internal.entry;

import io.onefold.objects.Checksum;
import io.onefold.objects.ChecksumAlgorithm;
import io.onefold.objects.ChecksumType;
import io.onefold.objects.ContentHeader;
import io.onefold.objects.Limits;
import io.onefold.objects.ObjectMetadata;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The stored forms of the public value types. A constant is stored as its place in a list here, never its ordinal. */
final class ValueCodecs {
    private static final List<ChecksumAlgorithm> ALGORITHMS = List.of(
            ChecksumAlgorithm.CRC32,
            ChecksumAlgorithm.CRC32C,
            ChecksumAlgorithm.CRC64NVME,
            ChecksumAlgorithm.SHA1,
            ChecksumAlgorithm.SHA256);
    private static final List<ChecksumType> TYPES = List.of(ChecksumType.FULL_OBJECT, ChecksumType.COMPOSITE);
    private static final List<ContentHeader> HEADERS = List.of(
            ContentHeader.CONTENT_TYPE,
            ContentHeader.CONTENT_ENCODING,
            ContentHeader.CONTENT_DISPOSITION,
            ContentHeader.CONTENT_LANGUAGE,
            ContentHeader.CACHE_CONTROL,
            ContentHeader.EXPIRES);

    private ValueCodecs() {}

    static Encoder write(Encoder out, Checksum checksum) {
        return out.number(ALGORITHMS.indexOf(checksum.algorithm()))
                .number(TYPES.indexOf(checksum.type()))
                .raw(checksum.toBytes());
    }

    static Checksum readChecksum(Decoder in, int partCount) throws IOException {
        ChecksumPlan plan = readPlan(in);
        byte[] value = in.raw(plan.algorithm().sizeBytes());
        if (plan.type() == ChecksumType.FULL_OBJECT) {
            return Checksum.of(plan.algorithm(), value);
        }
        if (partCount == 0) {
            throw Decoder.malformed("a composite checksum of no parts");
        }
        return Checksum.composite(plan.algorithm(), value, partCount);
    }

    static Encoder encode(ChecksumPlan plan) {
        return new Encoder().number(ALGORITHMS.indexOf(plan.algorithm())).number(TYPES.indexOf(plan.type()));
    }

    static ChecksumPlan readPlan(Decoder in) throws IOException {
        return new ChecksumPlan(readOneOf(in, ALGORITHMS), readOneOf(in, TYPES));
    }

    static void add(FieldWriter fields, ObjectMetadata metadata) {
        if (metadata.equals(ObjectMetadata.none())) {
            return;
        }
        Encoder out = new Encoder().number(metadata.headers().size());
        metadata.headers()
                .forEach((header, value) -> out.number(HEADERS.indexOf(header)).text(value));
        fields.add(Field.METADATA, out.pairs(metadata.user()));
    }

    static ObjectMetadata metadataOf(Fields fields) throws IOException {
        ObjectMetadata metadata = ObjectMetadata.none();
        if (!fields.has(Field.METADATA)) {
            return metadata;
        }
        Decoder in = fields.get(Field.METADATA);
        for (int left = in.count(); left > 0; left--) {
            metadata = metadata.withHeader(readOneOf(in, HEADERS), in.text());
        }
        Map<String, String> user = in.pairs();
        return user.isEmpty() ? metadata : metadata.withUser(user);
    }

    static int partCountOf(Fields fields) throws IOException {
        return fields.has(Field.PART_COUNT) ? fields.get(Field.PART_COUNT).numberUpTo(Limits.MAX_PARTS) : 0;
    }

    static <T> T readOneOf(Decoder in, List<T> constants) throws IOException {
        int code = in.numberUpTo(Integer.MAX_VALUE);
        if (code >= constants.size()) {
            throw Decoder.tooNew("code " + code + ", where the known ones are " + constants);
        }
        return constants.get(code);
    }
}

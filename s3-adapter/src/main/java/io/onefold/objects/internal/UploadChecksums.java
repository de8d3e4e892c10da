package io.onefold.objects.internal;

import io.onefold.objects.Checksum;
import io.onefold.objects.ChecksumAlgorithm;
import io.onefold.objects.ChecksumType;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.PartInfo;
import io.onefold.objects.WriteOptions;
import io.onefold.objects.internal.checksum.CrcJoin;
import io.onefold.objects.internal.checksum.Digest;
import io.onefold.objects.internal.entry.ChecksumPlan;
import io.onefold.objects.internal.entry.UploadEntry;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/** S3's rules for the checksums of a multipart upload. */
final class UploadChecksums {
    private UploadChecksums() {}

    /** What a new upload is to end with. */
    static Optional<ChecksumPlan> plan(WriteOptions options) throws ObjectStoreException {
        if (options.checksumAlgorithm().isEmpty()) {
            if (options.checksumType().isPresent()) {
                throw invalid("a checksum type needs a checksum algorithm");
            }
            return Optional.empty();
        }
        ChecksumAlgorithm algorithm = options.checksumAlgorithm().get();
        ChecksumType usual =
                algorithm == ChecksumAlgorithm.CRC64NVME ? ChecksumType.FULL_OBJECT : ChecksumType.COMPOSITE;
        return Optional.of(checked(algorithm, options.checksumType().orElse(usual)));
    }

    /** The algorithm of a part or a completion, which may add one to an upload but not change the upload's own. */
    static Optional<ChecksumAlgorithm> algorithm(UploadEntry upload, WriteOptions options) throws ObjectStoreException {
        return agree(upload.checksumAlgorithm(), options.checksumAlgorithm());
    }

    /** The checksum of the object that these parts make. */
    static Optional<Checksum> join(UploadEntry upload, WriteOptions options, List<? extends PartInfo> parts)
            throws ObjectStoreException {
        Optional<ChecksumType> type = agree(upload.checksumType(), options.checksumType());
        Optional<ChecksumAlgorithm> algorithm = algorithm(upload, options);
        if (algorithm.isEmpty()) {
            return Optional.empty();
        }
        ChecksumType usual = CrcJoin.supports(algorithm.get()) ? ChecksumType.FULL_OBJECT : ChecksumType.COMPOSITE;
        return Optional.of(join(checked(algorithm.get(), type.orElse(usual)), parts));
    }

    private static Checksum join(ChecksumPlan plan, List<? extends PartInfo> parts) throws ObjectStoreException {
        ChecksumAlgorithm algorithm = plan.algorithm();
        if (plan.type() == ChecksumType.FULL_OBJECT) {
            CrcJoin crc = new CrcJoin(algorithm);
            for (PartInfo part : parts) {
                crc.append(valueOf(part, algorithm), part.sizeBytes());
            }
            return Checksum.of(algorithm, crc.value());
        }
        Digest digest = Digest.of(algorithm);
        for (PartInfo part : parts) {
            digest.update(ByteBuffer.wrap(valueOf(part, algorithm)));
        }
        return Checksum.composite(algorithm, digest.finish(), parts.size());
    }

    private static byte[] valueOf(PartInfo part, ChecksumAlgorithm algorithm) throws ObjectStoreException {
        return part.checksum()
                .filter(checksum -> checksum.algorithm() == algorithm)
                .orElseThrow(() -> invalid("part " + part.number() + " was not uploaded with " + algorithm))
                .toBytes();
    }

    private static ChecksumPlan checked(ChecksumAlgorithm algorithm, ChecksumType type) throws ObjectStoreException {
        boolean possible = switch (type) {
            case FULL_OBJECT -> CrcJoin.supports(algorithm);
            case COMPOSITE -> algorithm != ChecksumAlgorithm.CRC64NVME;
        };
        if (!possible) {
            throw invalid("a multipart upload cannot have a " + type + " checksum with " + algorithm);
        }
        return new ChecksumPlan(algorithm, type);
    }

    private static <T> Optional<T> agree(Optional<T> planned, Optional<T> asked) throws ObjectStoreException {
        if (planned.isPresent() && asked.isPresent() && !planned.equals(asked)) {
            throw invalid("the upload was started with a " + planned.get() + " checksum, not " + asked.get());
        }
        return planned.or(() -> asked);
    }

    private static ObjectStoreException invalid(String message) {
        return new ObjectStoreException(Reason.INVALID_REQUEST, message);
    }
}

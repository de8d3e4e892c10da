package io.onefold.objects.internal;

import io.onefold.core.Blob;
import io.onefold.core.BlobOutput;
import io.onefold.core.Session;
import io.onefold.objects.Checksum;
import io.onefold.objects.ChecksumAlgorithm;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.WriteOptions;
import io.onefold.objects.internal.checksum.Digest;
import io.onefold.objects.internal.entry.Content;
import io.onefold.objects.internal.entry.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;

/** Streams a body into a blob, and checks it against all that the caller expects of it. */
final class Ingest {
    private Ingest() {}

    static Content store(
            Session session,
            InputStream body,
            WriteOptions options,
            Optional<ChecksumAlgorithm> algorithm,
            long maxBytes)
            throws IOException {
        Rules.checkSize(options.expectedSize().orElse(0), maxBytes);
        Digest md5 = Digest.md5();
        Optional<Digest> sum = algorithm.map(Digest::of);
        Blob blob;
        try (BlobOutput out = session.newBlob()) {
            out.observe(md5::update);
            sum.ifPresent(digest -> out.observe(digest::update));
            out.transferFrom(new LimitedBody(body, maxBytes));
            blob = out.finish();
        }
        Digests digests = new Digests(
                blob.size(),
                HexFormat.of().formatHex(md5.finish()),
                sum.map(digest -> Checksum.of(algorithm.orElseThrow(), digest.finish())));
        long expectedBytes = options.expectedSize().orElse(blob.size());
        if (blob.size() != expectedBytes) {
            throw new ObjectStoreException(
                    Reason.INCOMPLETE_BODY, "the body has " + blob.size() + " bytes instead of " + expectedBytes);
        }
        checkDigests(digests, options);
        return new Content(blob, digests);
    }

    static void checkDigests(Digests actual, WriteOptions options) throws ObjectStoreException {
        Optional<byte[]> md5 = options.expectedMd5();
        if (md5.isPresent() && !Arrays.equals(md5.get(), actual.md5Bytes())) {
            throw badDigest("MD5");
        }
        checkChecksum(actual, options);
    }

    static void checkChecksum(Digests actual, WriteOptions options) throws ObjectStoreException {
        Optional<byte[]> expected = options.expectedChecksum();
        if (expected.isPresent()) {
            Checksum checksum = actual.checksum().orElseThrow();
            if (!Arrays.equals(expected.get(), checksum.toBytes())) {
                throw badDigest(checksum.algorithm().name());
            }
        }
    }

    private static ObjectStoreException badDigest(String name) {
        return new ObjectStoreException(Reason.BAD_DIGEST, "the data does not have the " + name + " that was given");
    }
}

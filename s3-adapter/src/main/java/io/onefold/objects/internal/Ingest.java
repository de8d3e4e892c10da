package io.onefold.objects.internal;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Blob;
import io.onefold.core.BlobInput;
import io.onefold.core.BlobOutput;
import io.onefold.core.Session;
import io.onefold.objects.Checksum;
import io.onefold.objects.ChecksumAlgorithm;
import io.onefold.objects.CustomerKey;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.WriteOptions;
import io.onefold.objects.internal.checksum.Digest;
import io.onefold.objects.internal.cipher.KeyCheck;
import io.onefold.objects.internal.cipher.PartCipher;
import io.onefold.objects.internal.entry.Content;
import io.onefold.objects.internal.entry.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the content of an object or a part, and checks it against all that the caller expects of it.
 *
 * @param keyCheck that of the options' customer key, if they have one
 */
record Ingest(
        WriteOptions options,
        Optional<ChecksumAlgorithm> algorithm,
        @Nullable KeyCheck keyCheck,
        LimitedBody.Limit limit) {
    Content store(Session session, InputStream body) throws IOException {
        limit.check(options.expectedSize().orElse(0));
        Optional<Digest> sum = algorithm.map(Digest::of);
        InputStream limited = new LimitedBody(body, limit);
        CustomerKey key = options.customerKey().orElse(null);
        Blob blob;
        long sizeBytes;
        Supplier<byte[]> md5;
        try (BlobOutput out = session.newBlob()) {
            if (key == null) {
                md5 = out.computeMd5();
                sum.ifPresent(digest -> out.observe(digest::update));
                sizeBytes = out.transferFrom(limited);
            } else {
                Digest ofPlain = Digest.md5();
                md5 = ofPlain::finish;
                Consumer<ByteBuffer> observer = bytes -> {
                    ofPlain.update(bytes);
                    sum.ifPresent(digest -> digest.update(bytes));
                };
                sizeBytes = PartCipher.encrypt(key, limited, observer, out);
            }
            blob = out.finish();
        }
        long expectedBytes = options.expectedSize().orElse(sizeBytes);
        if (sizeBytes != expectedBytes) {
            throw new ObjectStoreException(
                    Reason.INCOMPLETE_BODY, "the body has " + sizeBytes + " bytes instead of " + expectedBytes);
        }
        byte[] plainMd5 = md5.get();
        checkMd5(plainMd5);
        Digests digests = new Digests(
                sizeBytes,
                HexFormat.of()
                        .formatHex(
                                key == null
                                        ? plainMd5
                                        : requireNonNull(keyCheck).disguise(key, plainMd5)),
                sum.map(digest -> Checksum.of(algorithm.orElseThrow(), digest.finish())));
        checkChecksum(digests, options);
        return new Content(blob, digests);
    }

    /** Shares the source's blocks, unless either side has a customer's key, or they are in the cloud tier. */
    Content copy(Session session, ObjectHandle source, long offset, long length) throws IOException {
        Rules.checkRange(offset, length, source.info().sizeBytes());
        limit.check(length);
        if (keyCheck != null
                || source.info().needsCustomerKey()
                || !source.info().isLocal()) {
            try (BlobInput plain = source.read(offset, length)) {
                return store(session, plain);
            }
        }
        Content content = source.share(session, offset, length, algorithm);
        checkMd5(content.digests().md5Bytes());
        checkChecksum(content.digests(), options);
        return content;
    }

    private void checkMd5(byte[] actual) throws ObjectStoreException {
        if (options.expectedMd5()
                .filter(expected -> !Arrays.equals(expected, actual))
                .isPresent()) {
            throw badDigest("MD5");
        }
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

package io.onefold.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Changes keys of its own, one request at a time, and so knows what each of them may hold after a crash. */
final class Writer {
    static final String BUCKET = "crashes";

    private static final int KEYS = 24;
    private static final int PART_BYTES = 5 << 20;

    /** A body of null deletes the key. */
    private record Change(String key, @Nullable Body body) {}

    private record Upload(String key, Body body, String id, List<CompletedPart> acknowledgedParts) {}

    private final String prefix;
    private final SplittableRandom random;
    private final Supplier<Body> sharedBodies;
    private final Map<String, Body> acknowledged = new HashMap<>();
    private @Nullable Change unacknowledged;
    private @Nullable Upload upload;

    /** {@code sharedBodies} gives the same body to writers that ask at about the same time. */
    Writer(String prefix, SplittableRandom random, Supplier<Body> sharedBodies) {
        this.prefix = prefix;
        this.random = random;
        this.sharedBodies = sharedBodies;
    }

    void changeOneKey(S3Client s3) {
        String key = key(random.nextInt(KEYS));
        String other = key(random.nextInt(KEYS));
        switch (random.nextInt(20)) {
            case 0 -> startUpload(s3, key, Body.random(random, PART_BYTES + random.nextInt(1, 1 << 20)));
            case 1, 2 -> put(s3, key, Body.random(random, random.nextInt(3 << 20)));
            case 3, 4, 5, 6 -> put(s3, key, sharedBodies.get());
            case 7, 8, 9 ->
                apply(key, null, () -> s3.deleteObject(r -> r.bucket(BUCKET).key(key)));
            case 10, 11 -> copy(s3, other, key);
            case 12, 13, 14 -> put(s3, key, Body.random(random, random.nextInt(300)));
            default -> put(s3, key, Body.random(random, random.nextInt(100_000)));
        }
    }

    /** Checks every key and the listing after a restart, and finishes an upload that the crash interrupted. */
    void verify(S3Client s3) {
        if (unacknowledged instanceof Change(String key, Body body) && holds(s3, key, body)) {
            acknowledge(key, body);
            upload = null;
        }
        unacknowledged = null;
        verifyAcknowledged(s3);
        if (upload != null) {
            Upload resumed = upload;
            finish(s3, resumed);
            assertThat(holds(s3, resumed.key(), resumed.body()))
                    .as("%s is whole", resumed)
                    .isTrue();
        }
    }

    private void verifyAcknowledged(S3Client s3) {
        for (int number = 0; number < KEYS; number++) {
            Body body = acknowledged.get(key(number));
            assertThat(holds(s3, key(number), body))
                    .as("%s holds %s", key(number), body)
                    .isTrue();
        }
        Map<String, Long> listed = s3.listObjectsV2(r -> r.bucket(BUCKET).prefix(prefix)).contents().stream()
                .collect(Collectors.toMap(S3Object::key, S3Object::size));
        assertThat(listed).containsOnlyKeys(acknowledged.keySet());
        acknowledged.forEach((key, body) -> assertThat(listed).containsEntry(key, (long) body.sizeBytes()));
    }

    private String key(int number) {
        return prefix + number;
    }

    private void put(S3Client s3, String key, Body body) {
        apply(key, body, () -> s3.putObject(r -> r.bucket(BUCKET).key(key), RequestBody.fromBytes(body.bytes())));
    }

    private void copy(S3Client s3, String from, String to) {
        if (acknowledged.containsKey(from) && !from.equals(to)) {
            apply(
                    to,
                    acknowledged.get(from),
                    () -> s3.copyObject(r -> r.sourceBucket(BUCKET)
                            .sourceKey(from)
                            .destinationBucket(BUCKET)
                            .destinationKey(to)));
        }
    }

    private void startUpload(S3Client s3, String key, Body body) {
        String id = s3.createMultipartUpload(r -> r.bucket(BUCKET).key(key)).uploadId();
        upload = new Upload(key, body, id, new ArrayList<>());
        finish(s3, upload);
    }

    /** Parts that were acknowledged are never sent again, so completing fails if a crash lost one. */
    private void finish(S3Client s3, Upload open) {
        byte[] bytes = open.body().bytes();
        List<CompletedPart> parts = open.acknowledgedParts();
        for (int offset = parts.size() * PART_BYTES; offset < bytes.length; offset += PART_BYTES) {
            int number = parts.size() + 1;
            var content = ByteBuffer.wrap(bytes, offset, Math.min(PART_BYTES, bytes.length - offset));
            String etag = s3.uploadPart(
                            r -> r.bucket(BUCKET)
                                    .key(open.key())
                                    .uploadId(open.id())
                                    .partNumber(number),
                            RequestBody.fromRemainingByteBuffer(content))
                    .eTag();
            parts.add(CompletedPart.builder().partNumber(number).eTag(etag).build());
        }
        apply(
                open.key(),
                open.body(),
                () -> s3.completeMultipartUpload(r ->
                        r.bucket(BUCKET).key(open.key()).uploadId(open.id()).multipartUpload(m -> m.parts(parts))));
        upload = null;
    }

    private void apply(String key, @Nullable Body body, Runnable request) {
        unacknowledged = new Change(key, body);
        request.run();
        unacknowledged = null;
        acknowledge(key, body);
    }

    private void acknowledge(String key, @Nullable Body body) {
        acknowledged.compute(key, (same, earlier) -> body);
    }

    private static boolean holds(S3Client s3, String key, @Nullable Body body) {
        try {
            byte[] found = s3.getObjectAsBytes(r -> r.bucket(BUCKET).key(key)).asByteArrayUnsafe();
            return body != null && body.matches(found);
        } catch (NoSuchKeyException absent) {
            return body == null;
        }
    }
}

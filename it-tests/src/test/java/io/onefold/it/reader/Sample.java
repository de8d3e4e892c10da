package io.onefold.it.reader;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.onefold.it.reader.StoreReader.Name;
import io.onefold.objects.BucketSettings;
import io.onefold.objects.ChecksumAlgorithm;
import io.onefold.objects.CompletedPart;
import io.onefold.objects.ContentHeader;
import io.onefold.objects.CustomerKey;
import io.onefold.objects.Deletion;
import io.onefold.objects.ObjectMetadata;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.Versioning;
import io.onefold.objects.WriteOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/** Writes seeded objects through the public API, and remembers what a reader must find. */
final class Sample {
    private static final WriteOptions PLAIN = WriteOptions.defaults();

    /** A base that starts with this is a raw dictionary all the same. */
    private static final byte[] ZSTD_DICTIONARY_MAGIC = Input.unhex("37a430ec");

    final Map<Name, Optional<ByteBuffer>> contents = new HashMap<>();
    private final Random random = new Random(1);
    final byte[] customerKey = noise(32);
    private final byte[] document = Input.join(ZSTD_DICTIONARY_MAGIC, noise(300_000));

    /** Data of every kind, and garbage for a collection to find. */
    void writeData(ObjectStore objects) throws IOException {
        objects.createBucket("plain");
        objects.createBucket("doomed");
        objects.createBucket("versioned", objects.headBucket("plain").owner(), BucketSettings.defaults());
        put(objects, "versioned", "document", noise(40), PLAIN);
        objects.configure("versioned", settings -> settings.withVersioning(Versioning.ENABLED));
        put(objects, "versioned", "document", document, PLAIN);
        put(objects, "versioned", "document", edited(), PLAIN);
        put(objects, "plain", "empty", new byte[0], PLAIN);
        put(objects, "plain", "inline/\0/ü/😀", noise(256), PLAIN);
        put(objects, "plain", "sparse", Input.join(noise(5_000), new byte[1 << 20], noise(5_000)), PLAIN);
        put(objects, "plain", "text", Arrays.toString(noise(50_000)).getBytes(US_ASCII), PLAIN);
        put(objects, "plain", "archive.tar", tar(), PLAIN);
        put(objects, "plain", "overwritten", noise(1 << 20), PLAIN);
        put(objects, "plain", "overwritten", noise(1_000), PLAIN);
        put(objects, "doomed", "brief", noise(10), PLAIN);
        delete(objects, "doomed", "brief", "null");

        WriteOptions summed = PLAIN.withChecksum(ChecksumAlgorithm.SHA256);
        multipart(objects, "multipart", summed);
        upload(objects, "open", PLAIN, noise(70_000), noise(20));
    }

    void writeUnderCustomerKey(ObjectStore objects) throws IOException {
        WriteOptions locked = PLAIN.withCustomerKey(CustomerKey.of(customerKey));
        for (int size : List.of(0, 1, 65_536, 65_537)) {
            put(objects, "plain", "locked/" + size, noise(size), locked);
        }
        multipart(objects, "locked/multipart", locked);
        upload(objects, "locked/open", locked, noise(1_000));
    }

    /** Entries that are large enough for the log to be merged when the store closes. */
    void writeManyEntries(ObjectStore objects) throws IOException {
        WriteOptions heavy = PLAIN.withMetadata(
                ObjectMetadata.none().withHeader(ContentHeader.CONTENT_DISPOSITION, "x".repeat(8_000)));
        for (int i = 0; i < 120; i++) {
            put(objects, "plain", "many/" + i, noise(20), heavy);
        }
        delete(objects, "plain", "empty", "null");
    }

    /** Changes that hide what older layers hold, in more commits than one block of the log links to. */
    void writeChanges(ObjectStore objects) throws IOException {
        for (int i = 0; i < 70; i++) {
            put(objects, "plain", "many/" + i % 50, noise(300), PLAIN);
        }
        delete(objects, "plain", "overwritten", "null");
        objects.deleteBucket("doomed");
        put(objects, "versioned", "document", edited(), PLAIN);
        delete(objects, "versioned", "document", put(objects, "versioned", "document", noise(500), PLAIN));
        String marker = objects.delete("versioned", Deletion.of("document"))
                .marker()
                .orElseThrow()
                .versionId();
        contents.put(new Name("versioned", "document", marker), Optional.empty());
        objects.configure("versioned", settings -> settings.withVersioning(Versioning.SUSPENDED));
        put(objects, "versioned", "document", noise(2_000), PLAIN);
        String aborted = objects.createUpload("plain", "aborted", PLAIN).uploadId();
        objects.putPart("plain", "aborted", aborted, 1, new ByteArrayInputStream(noise(30)), PLAIN);
        objects.abortUpload("plain", "aborted", aborted);
    }

    /** Data that fills a pack of its own. */
    void writeBulk(ObjectStore objects) throws IOException {
        put(objects, "plain", "bulk", noise(1 << 20), PLAIN);
    }

    void deleteBulk(ObjectStore objects) throws IOException {
        delete(objects, "plain", "bulk", "null");
    }

    private String put(ObjectStore objects, String bucket, String key, byte[] data, WriteOptions options)
            throws IOException {
        String id = objects.put(bucket, key, new ByteArrayInputStream(data), options)
                .versionId();
        expect(new Name(bucket, key, id), data);
        return id;
    }

    private void delete(ObjectStore objects, String bucket, String key, String id) throws IOException {
        objects.delete(bucket, Deletion.of(key, id));
        contents.remove(new Name(bucket, key, id));
    }

    private record Upload(String id, List<CompletedPart> parts) {}

    private Upload upload(ObjectStore objects, String key, WriteOptions options, byte[]... parts) throws IOException {
        Upload upload = new Upload(objects.createUpload("plain", key, options).uploadId(), new ArrayList<>());
        for (byte[] part : parts) {
            int number = 300 + upload.parts.size();
            upload.parts.add(CompletedPart.of(
                    objects.putPart("plain", key, upload.id, number, new ByteArrayInputStream(part), options)));
            expect(new Name("plain", key, upload.id + "/" + number), part);
        }
        return upload;
    }

    private void multipart(ObjectStore objects, String key, WriteOptions options) throws IOException {
        byte[] first = Arrays.copyOf(noise(100_000), (5 << 20) + 7);
        byte[] last = noise(30_000);
        Upload upload = upload(objects, key, options, first, last);
        objects.completeUpload("plain", key, upload.id, upload.parts, options);
        contents.keySet().removeIf(name -> name.id().startsWith(upload.id));
        expect(new Name("plain", key, "null"), Input.join(first, last));
    }

    private void expect(Name name, byte[] data) {
        contents.put(name, Optional.of(ByteBuffer.wrap(data)));
    }

    private byte[] edited() {
        byte[] edited = document.clone();
        for (int at = random.nextInt(5_000); at < edited.length; at += 5_000) {
            edited[at]++;
        }
        return edited;
    }

    private byte[] tar() {
        ByteArrayOutputStream tar = new ByteArrayOutputStream();
        for (int member = 0; member < 20; member++) {
            int size = random.nextInt(30_000);
            byte[] header = new byte[512];
            ByteBuffer fields = ByteBuffer.wrap(header)
                    .put(0, ("file" + member).getBytes(US_ASCII))
                    .put(124, "%011o".formatted(size).getBytes(US_ASCII))
                    .put(148, "        0".getBytes(US_ASCII))
                    .put(257, ("ustar\0" + "00").getBytes(US_ASCII));
            int sum = IntStream.range(0, header.length).map(i -> header[i]).sum();
            fields.put(148, "%06o\0".formatted(sum).getBytes(US_ASCII));
            tar.writeBytes(Input.join(header, noise(size), new byte[-size & 511]));
        }
        tar.writeBytes(new byte[1024]);
        return tar.toByteArray();
    }

    private byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}

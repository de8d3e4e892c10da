package io.onefold.it.reader;

import static io.onefold.it.reader.Input.check;
import static io.onefold.it.reader.Input.unhex;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Reads all the versions and unfinished parts in a store's folders, in memory. It is strict: what a crash or damage has
 * left stops it, as does anything that the pages do not describe.
 */
final class StoreReader {
    /** A version, named by its id, or a part, named {@code UPLOAD/NUMBER}. A delete marker has no data. */
    record Name(String bucket, String key, String id) {}

    final Map<Name, Optional<ByteBuffer>> contents = new HashMap<>();
    final Set<Met> met = EnumSet.noneOf(Met.class);
    private final byte[] customerKey;
    private final Blobs blobs;

    /** The secret and the customer's key may be empty if nothing needs them. */
    StoreReader(List<Path> folders, String secret, byte[] customerKey) throws IOException, GeneralSecurityException {
        this.customerKey = customerKey;
        Blocks blocks = new Blocks(new Folders(folders, secret, met), met);
        blobs = new Blobs(blocks, met);
        Map<Long, String> buckets = new HashMap<>();
        Map<String, Map<Integer, Input>> uploads = new HashMap<>();
        for (var entry : new Table(blocks, met).values.entrySet()) {
            Input key = new Input(unhex(entry.getKey()));
            long bucketId = key.u64();
            int section = key.u8();
            String name = name(key);
            if (bucketId == 0) {
                if (section == 1) {
                    buckets.put(fields(entry.getValue(), 'B').get(1).num(), name);
                }
                continue;
            }
            check(buckets.containsKey(bucketId), "an entry without a bucket");
            if (section == 1 || section == 2) {
                Map<Integer, Input> fields = fields(entry.getValue(), 'O');
                long sequence = fields.containsKey(23) ? fields.get(23).num() : 0;
                check(section == 1 || key.u64() == ~sequence, "a version's suffix");
                String id = sequence % 2 == 0 ? "null" : "%016x".formatted(sequence);
                put(new Name(buckets.get(bucketId), name, id), fields);
                key.end();
            } else if (section == 3) {
                uploads.put(new String(key.take(32), UTF_8), fields(entry.getValue(), 'U'));
                key.end();
            } else if (section == 4) {
                String upload = new String(key.take(32), UTF_8);
                // A part has the customer's key of its upload.
                Map<Integer, Input> fields = new HashMap<>(uploads.get(upload));
                fields.putAll(fields(entry.getValue(), 'P'));
                put(new Name(buckets.get(bucketId), name, upload + "/" + key.u16()), fields);
                key.end();
            }
        }
    }

    private void put(Name name, Map<Integer, Input> fields) throws GeneralSecurityException {
        Optional<ByteBuffer> data =
                fields.containsKey(25) ? Optional.empty() : Optional.of(ByteBuffer.wrap(data(fields)));
        check(contents.put(name, data) == null, "two entries for " + name);
    }

    private byte[] data(Map<Integer, Input> fields) throws GeneralSecurityException {
        int size = fields.get(7).count();
        List<Integer> partSizes = fields.containsKey(19) ? partSizes(fields.get(19)) : List.of(size);
        byte[] data = blobs.read(fields.get(11));
        if (fields.containsKey(33)) {
            met.add(Met.CUSTOMER_KEY);
            data = CustomerData.decrypt(customerKey, fields.get(33), partSizes, new Input(data));
        }
        check(data.length == size && partSizes.stream().mapToInt(part -> part).sum() == size, "an object's size");
        return data;
    }

    private List<Integer> partSizes(Input encoded) throws GeneralSecurityException {
        met.add(Met.TABLE_OF_PARTS);
        Input table = new Input(blobs.read(encoded)).header('T');
        List<Integer> sizes = new ArrayList<>();
        for (int n = table.count(); n > 0; n--) {
            table.num(); // the part's number
            sizes.add(table.count());
            table.take(16);
            if (table.num() == 1) {
                int length = List.of(4, 4, 8, 20, 32).get(table.count());
                table.num(); // the checksum's type
                table.take(length);
            }
        }
        table.end();
        return sizes;
    }

    private static Map<Integer, Input> fields(Input value, char letter) {
        Map<Integer, Input> fields = new HashMap<>();
        value.header(letter);
        while (value.left() > 0) {
            int tag = value.count();
            check(tag % 2 == 0 || tag <= 65, "the tag " + tag);
            fields.put(tag, new Input(value.bytes(), value.refs()));
        }
        value.end();
        return fields;
    }

    private static String name(Input key) {
        ByteArrayOutputStream name = new ByteArrayOutputStream();
        for (int next = key.u8(); next != 0; next = key.u8()) {
            name.write(next - 1);
        }
        return name.toString(UTF_8);
    }
}

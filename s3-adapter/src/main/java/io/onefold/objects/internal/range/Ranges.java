package io.onefold.objects.internal.range;

import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.TableSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How the keys are divided during one generation of logs. The first range is the catalog, and the second starts before every
 * place.
 */
record Ranges(long generation, List<Range> all) {
    static final int CATALOG = 0;

    /** The owner only spares writers from racing each other. Safety never rests on it. */
    @SuppressWarnings("ArrayRecordComponent") // Ranges are never compared.
    record Range(byte[] from, String owner) {}

    static Ranges undivided(String owner) {
        Range range = new Range(Keys.first(), owner);
        return new Ranges(1, List.of(range, range));
    }

    static Ranges read(Decoder in) throws IOException {
        long generation = in.number();
        List<Range> all = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            all.add(new Range(in.bytes(), in.text()));
        }
        if (all.size() < 2) {
            throw Decoder.malformed("a layout lacks its ranges");
        }
        return new Ranges(generation, List.copyOf(all));
    }

    void write(Encoder out) {
        out.number(generation).number(all.size());
        all.forEach(range -> out.bytes(range.from).text(range.owner));
    }

    int size() {
        return all.size();
    }

    String owner(int range) {
        return all.get(range).owner;
    }

    /** No name is used in two generations, and a log only grows, so a root never has the same value twice. */
    String rootName(int range) {
        return Table.ROOT + "/log/" + generation + "/" + range;
    }

    /** The weight at which a log takes no more, so that all of them together fit where one machine's log does. */
    long fullLogBytes(TableSettings settings) {
        return settings.logBytes() / size();
    }

    int indexOf(byte[] key) {
        return Places.isInCatalog(key) ? CATALOG : indexAt(Places.of(key));
    }

    /** The ranges that may hold a bucket's objects. */
    int[] ofBucket(long id) {
        return IntStream.rangeClosed(indexAt(Names.bucketPrefix(id)), indexAt(Names.bucketPrefix(id + 1)))
                .toArray();
    }

    /** The first key after this one that is in another range, or else {@code limit}, which is not past the key's section. */
    byte[] endAt(byte[] key, byte[] limit) {
        int next = indexOf(key) + 1;
        if (next == CATALOG + 1 || next == size() || Names.bucketIdOf(all.get(next).from) != Names.bucketIdOf(key)) {
            return limit;
        }
        byte[] end = Places.keyAt(all.get(next).from, key);
        return Keys.before(end, limit) ? end : limit;
    }

    private int indexAt(byte[] place) {
        int low = CATALOG + 1;
        int high = size() - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (Keys.before(place, all.get(middle).from)) {
                high = middle - 1;
            } else {
                low = middle;
            }
        }
        return low;
    }
}

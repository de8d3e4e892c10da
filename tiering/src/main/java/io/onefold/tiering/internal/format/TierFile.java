package io.onefold.tiering.internal.format;

import io.onefold.core.Address;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.tiering.internal.cost.Need;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;

/**
 * A version of an object, or a delete marker, in the tier.
 *
 * @param description its entry as its store encodes it, which has its metadata and the tops of its trees
 * @param roots the blocks that the description refers to, which have the last of its entries
 * @param recipeJob the job that last wrote its recipe
 * @param from the position of its first entry, and {@code until} of the one after its last
 */
public record TierFile(
        FileName name, Need need, Bytes description, List<Address> roots, int recipeJob, long from, long until) {
    public static final Coding<TierFile> CODING = new Coding<>(TierFile::writeTo, TierFile::readFrom);

    /** A file that has no recipe yet. */
    public static TierFile of(FileName name, Need need, ObjectEntry version) {
        Entry entry = version.encode(tableKey(name));
        return new TierFile(name, need, Bytes.of(entry.value()), entry.references(), 0, 0, 0);
    }

    public ObjectEntry version() throws IOException {
        return ObjectEntry.decode(Entry.of(tableKey(name), description.toArray(), roots));
    }

    public ObjectEntry.Summary info() throws IOException {
        return version().info();
    }

    private static byte[] tableKey(FileName name) {
        return Names.objects(1).key(name.key());
    }

    public TierFile withRecipe(int job, long first, long end) {
        return new TierFile(name, need, description, roots, job, first, end);
    }

    public boolean saysTheSameAs(TierFile other) {
        return need.equals(other.need)
                && roots.equals(other.roots)
                && description.buffer().equals(other.description.buffer());
    }

    /** The position of the entry for one of the roots. */
    public long positionOf(Address root) {
        return until - roots.size() + roots.indexOf(root);
    }

    /** The pages that have its entries. */
    public LongStream pages() {
        return from == until ? LongStream.empty() : LongStream.rangeClosed(Ids.pageAt(from), Ids.pageAt(until - 1));
    }

    private void writeTo(ByteSink sink) {
        name.writeTo(sink);
        need.writeTo(sink);
        Coding.ADDRESS.writeAll(roots, sink.varint(description.length()).bytes(description));
        sink.varint(recipeJob).varint(from).varint(until - from);
    }

    private static TierFile readFrom(ByteSource source) throws IOException {
        TierFile file = new TierFile(
                FileName.readFrom(source),
                Need.readFrom(source),
                source.bytes(source.count()).copy(),
                Coding.ADDRESS.readAll(source),
                0,
                0,
                0);
        int job = source.varint(Ids.MAX_JOB);
        long from = source.varint();
        return file.withRecipe(job, from, from + source.varint());
    }
}

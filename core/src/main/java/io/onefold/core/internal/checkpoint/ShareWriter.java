package io.onefold.core.internal.checkpoint;

import io.onefold.core.Address;
import io.onefold.core.Blob;
import io.onefold.core.BlobOutput;
import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.block.Plan;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.PlainBlock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Builds this rank's share of a new checkpoint. Its own thread and those that answer other ranks all write to it. */
final class ShareWriter {
    private final Job job;
    private final boolean readsCopies;
    private final Set<Address> chunks = new LinkedHashSet<>();
    private final Map<Integer, List<Blob>> manifests = new TreeMap<>();
    private final Lock lock = new ReentrantLock();
    private long storedBytes;

    ShareWriter(Job job, boolean readsCopies) {
        this.job = job;
        this.readsCopies = readsCopies;
    }

    /** Takes over chunks from a share that this rank has, and says which of them it can be trusted with. */
    BitSet keep(List<Address> old) throws IOException {
        BitSet kept = job.blocks.finder().reliable(old);
        while (!areThere(notYetTaken(kept.stream().mapToObj(old::get).toList()))) {
            // The failure has marked a pack as damaged. If it has not, none of these is trusted.
            int before = kept.cardinality();
            kept.and(job.blocks.finder().reliable(old));
            if (kept.cardinality() == before) {
                kept.clear();
            }
        }
        lock.lock();
        try {
            kept.stream().mapToObj(old::get).forEach(chunks::add);
        } finally {
            lock.unlock();
        }
        return kept;
    }

    /** Many ranks may ask for the same chunk, and one check of it is enough. */
    private List<Address> notYetTaken(List<Address> old) {
        lock.lock();
        try {
            return old.stream().filter(chunk -> !chunks.contains(chunk)).toList();
        } finally {
            lock.unlock();
        }
    }

    /** The index does not know that a pack is gone or damaged until something looks. */
    private boolean areThere(List<Address> old) throws IOException {
        try {
            if (readsCopies) {
                job.blocks.reader().readAll(old);
            } else {
                job.blocks.reader().locate(old);
            }
            return true;
        } catch (CorruptDataException e) {
            return false;
        }
    }

    /** Stores chunks, which must have the fingerprints that the manifests will give. */
    void store(List<Address> expected, List<Bytes> bytes) throws IOException {
        List<Plan> plans = job.session.plan(bytes.stream().map(PlainBlock::data).toList());
        if (!plans.stream().map(plan -> plan.info().address()).toList().equals(expected)) {
            throw new OnefoldException(
                    "a rank's state changed during the dump; it must stay as it is until that returns");
        }
        lock.lock();
        try {
            job.session.add(plans);
            for (Plan plan : plans) {
                boolean isFirst = chunks.add(plan.info().address());
                storedBytes += isFirst && plan.fresh() != null ? plan.info().length() : 0;
            }
        } finally {
            lock.unlock();
        }
    }

    /** A manifest's pieces come in order. */
    void appendToManifest(int owner, Bytes piece) throws IOException {
        lock.lock();
        try (BlobOutput output = job.session.newBlob()) {
            output.write(piece.array(), piece.offset(), piece.length());
            manifests.computeIfAbsent(owner, any -> new ArrayList<>()).add(output.finish());
        } finally {
            lock.unlock();
        }
    }

    long storedBytes() {
        return storedBytes;
    }

    /** Call this once the exchange is over. */
    Address finish() throws IOException {
        Map<Integer, Blob> whole = new TreeMap<>();
        for (Map.Entry<Integer, List<Blob>> pieces : manifests.entrySet()) {
            whole.put(pieces.getKey(), job.session.concat(pieces.getValue()));
        }
        return Share.write(job.session, whole, chunks);
    }
}

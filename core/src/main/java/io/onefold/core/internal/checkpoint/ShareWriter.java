package io.onefold.core.internal.checkpoint;

import io.onefold.core.Address;
import io.onefold.core.Blob;
import io.onefold.core.BlobOutput;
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
    private final Set<Address> chunks = new LinkedHashSet<>();
    private final Map<Integer, List<Blob>> manifests = new TreeMap<>();
    private final Lock lock = new ReentrantLock();
    private long storedBytes;

    ShareWriter(Job job) {
        this.job = job;
    }

    /** Takes over chunks from a share that this rank has, and says which of them it can be trusted with. */
    BitSet keep(List<Address> old) throws IOException {
        BitSet kept = job.blocks.finder().reliable(old);
        lock.lock();
        try {
            kept.stream().mapToObj(old::get).forEach(chunks::add);
        } finally {
            lock.unlock();
        }
        return kept;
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

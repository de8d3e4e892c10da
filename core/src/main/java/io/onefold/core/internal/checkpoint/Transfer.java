package io.onefold.core.internal.checkpoint;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Address;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** A dump's exchange: each rank stores its own chunks, and puts the others and its manifest into its partners' windows. */
final class Transfer {
    private static final int CHUNKS = 1;
    private static final int MANIFEST = 2;
    static final int MANIFEST_PIECE_BYTES = 4 << 20;

    final LongAdder receivedBytes = new LongAdder();
    final LongAdder sentBytes = new LongAdder();

    private final Job job;
    private final State state;
    private final Chunks chunks;
    private final ShareWriter share;
    private final BitSet filled = new BitSet();

    Transfer(Job job, State state, Chunks chunks, ShareWriter share) {
        this.job = job;
        this.state = state;
        this.chunks = chunks;
        this.share = share;
    }

    void run(Assignment assignment) throws IOException {
        Offsets offsets = Offsets.agree(job.team, assignment.toSend);
        List<List<Team.Step>> lanes = new ArrayList<>();
        lanes.add(Team.batches(assignment.toStore, chunks.batch()).stream()
                .<Team.Step>map(batch -> () -> share.store(batch, read(batch)))
                .toList());
        assignment.toSend.forEach((partner, outgoing) -> {
            List<Team.Step> puts = new ArrayList<>();
            for (List<Address> batch : Team.batches(outgoing, chunks.batch())) {
                int offset = requireNonNull(offsets.inPartners().get(partner)) + puts.size() * chunks.batch();
                puts.add(() -> put(partner, offset, batch));
            }
            lanes.add(puts);
        });
        Bytes manifest = new Manifest(chunks, assignment.holders).encode();
        for (int holder : assignment.manifestHolders()) {
            lanes.add(manifestSteps(holder, manifest));
        }
        job.team.exchange("copying", this::accept, inTurn(lanes));
        synchronized (filled) {
            if (filled.cardinality() != offsets.ownWindow() || filled.length() != offsets.ownWindow()) {
                throw new OnefoldException("it got " + filled.cardinality() + " of the " + offsets.ownWindow()
                        + " chunks that it expected");
            }
        }
    }

    /** So that all partners have work from the start. */
    private static List<Team.Step> inTurn(List<List<Team.Step>> lanes) {
        return IntStream.range(0, lanes.stream().mapToInt(List::size).max().orElse(0))
                .boxed()
                .flatMap(i -> lanes.stream().filter(lane -> i < lane.size()).map(lane -> lane.get(i)))
                .toList();
    }

    private List<Team.Step> manifestSteps(int holder, Bytes manifest) {
        List<Team.Step> steps = new ArrayList<>();
        for (int offset = 0; offset < manifest.length(); offset += MANIFEST_PIECE_BYTES) {
            Bytes piece = manifest.slice(offset, Math.min(MANIFEST_PIECE_BYTES, manifest.length() - offset));
            steps.add(() -> job.team.access(
                    holder, new ByteSink().u8(MANIFEST).varint(job.team.rank).bytes(piece)));
        }
        return steps;
    }

    private void put(int partner, int offset, List<Address> batch) throws IOException {
        List<Bytes> bytes = read(batch);
        ByteSink request = new ByteSink(new byte[batch.size() * (chunks.chunkBytes + 2 * Address.BYTES)])
                .u8(CHUNKS)
                .varint(offset);
        for (int i = 0; i < batch.size(); i++) {
            request.address(batch.get(i)).varint(bytes.get(i).length()).bytes(bytes.get(i));
            sentBytes.add(bytes.get(i).length());
        }
        job.team.access(partner, request);
    }

    /** A rank may be asked to send a chunk that it keeps, and no longer has in its state. */
    private List<Bytes> read(List<Address> batch) throws IOException {
        List<Bytes> bytes = new ArrayList<>();
        for (Address chunk : batch) {
            int index = chunks.indexOf(chunk);
            bytes.add(
                    index >= 0
                            ? state.read(chunks.spanAt(chunks.firstUseOf(index)))
                            : job.blocks.reader().read(chunk).body());
        }
        return bytes;
    }

    private byte[] accept(byte[] request) throws IOException {
        ByteSource source = new ByteSource(Bytes.of(request));
        int kind = source.u8();
        int number = source.varint(Integer.MAX_VALUE);
        if (kind == MANIFEST) {
            share.appendToManifest(number, source.bytes(source.remaining()));
            return new byte[0];
        }
        List<Address> expected = new ArrayList<>();
        List<Bytes> bytes = new ArrayList<>();
        while (source.remaining() > 0) {
            expected.add(source.address());
            bytes.add(source.bytes(source.count()));
            receivedBytes.add(bytes.getLast().length());
        }
        share.store(expected, bytes);
        synchronized (filled) {
            filled.set(number, number + bytes.size());
        }
        return new byte[0];
    }
}

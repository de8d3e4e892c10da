package io.onefold.core.internal.checkpoint;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Fills this rank's state from the ranks that keep its chunks, and checks each chunk's fingerprint. */
final class ChunkFetch {
    private final Job job;
    private final Manifest manifest;
    private final Chunks chunks;
    private final State state;

    ChunkFetch(Job job, Manifest manifest, State state) {
        this.job = job;
        this.manifest = manifest;
        this.chunks = manifest.chunks();
        this.state = state;
    }

    void run() throws IOException {
        List<Team.Step> steps = new ArrayList<>();
        for (int first = 0; first < chunks.count(); first += chunks.batch()) {
            int start = first;
            steps.add(() -> fill(start, Math.min(chunks.count(), start + chunks.batch())));
        }
        job.team.exchange("fetching", this::answer, steps);
    }

    private void fill(int start, int end) throws IOException {
        List<Integer> wanted =
                IntStream.range(start, end).filter(this::isFirstUse).boxed().toList();
        for (int attempt = 0; !wanted.isEmpty(); attempt++) {
            if (attempt == manifest.holders()[0].length) {
                throw new CorruptDataException("no copy is left of a chunk that "
                        + Team.describe(Arrays.stream(manifest.holders()[chunks.indexAt(wanted.getFirst())])
                                .boxed()
                                .toList())
                        + " kept");
            }
            Map<Integer, List<Integer>> byHolder = new TreeMap<>();
            for (int position : wanted) {
                byHolder.computeIfAbsent(holderOf(position, attempt), any -> new ArrayList<>())
                        .add(position);
            }
            wanted = new ArrayList<>();
            for (Map.Entry<Integer, List<Integer>> asked : byHolder.entrySet()) {
                wanted.addAll(fetch(asked.getKey(), asked.getValue()));
            }
        }
        for (int position = start; position < end; position++) {
            if (!isFirstUse(position)) {
                state.write(
                        chunks.spanAt(position),
                        state.read(chunks.spanAt(chunks.firstUseOf(chunks.indexAt(position)))));
            }
        }
    }

    private boolean isFirstUse(int position) {
        return chunks.firstUseOf(chunks.indexAt(position)) == position;
    }

    /** This rank first if it is one of them. Otherwise ranks start at different holders. */
    private int holderOf(int position, int attempt) {
        int[] holders = manifest.holders()[chunks.indexAt(position)];
        int first = IntStream.range(0, holders.length)
                .filter(i -> holders[i] == job.team.rank)
                .findFirst()
                .orElse(job.team.rank);
        return holders[(first + attempt) % holders.length];
    }

    /** Returns the positions that this holder could not fill. */
    private List<Integer> fetch(int holder, List<Integer> positions) throws IOException {
        ByteSink request = new ByteSink();
        positions.forEach(position -> request.address(addressAt(position)));
        ByteSource answer = job.team.access(holder, request);
        List<Bytes> bytes = new ArrayList<>();
        while (bytes.size() < positions.size()) {
            bytes.add(answer.bytes(answer.count()));
        }
        List<Address> found = job.fingerprint(bytes);
        List<Integer> missed = new ArrayList<>();
        for (int i = 0; i < positions.size(); i++) {
            if (found.get(i).equals(addressAt(positions.get(i)))) {
                state.write(chunks.spanAt(positions.get(i)), bytes.get(i));
            } else {
                missed.add(positions.get(i));
            }
        }
        return missed;
    }

    private Address addressAt(int position) {
        return chunks.distinct().get(chunks.indexAt(position));
    }

    /** A chunk that is missing, damaged or on a failing disk is answered with no bytes. */
    private byte[] answer(byte[] request) throws IOException {
        ByteSink answer = new ByteSink();
        for (Address chunk : Keepers.addressesIn(request)) {
            Bytes bytes;
            try {
                bytes = job.blocks.reader().read(chunk).body();
            } catch (IOException e) {
                bytes = Bytes.EMPTY;
            }
            answer.varint(bytes.length()).bytes(bytes);
        }
        return answer.toArray();
    }
}

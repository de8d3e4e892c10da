package io.onefold.core.internal.checkpoint;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Blob;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gets this rank's manifest of a checkpoint from any rank that has a whole copy. */
final class ManifestFetch {
    private final Job job;
    private final Map<Integer, Blob> held;
    private final List<Integer> holders = new ArrayList<>();
    private final ByteSink received = new ByteSink();
    private @Nullable Manifest manifest;

    ManifestFetch(Job job, Catalog.Entry entry) throws IOException {
        this.job = job;
        held = Share.manifestsIn(job.session, job.record.share(entry.id()));
        ByteSink owners = new ByteSink();
        Manifest.writeRanks(
                owners, held.keySet().stream().mapToInt(owner -> owner).toArray());
        List<ByteSource> all = job.team.allGather(owners);
        for (int distance = 0; distance < job.team.size; distance++) {
            int rank = (job.team.rank + distance) % job.team.size;
            if (Spread.contains(Manifest.readRanks(all.get(rank)), job.team.rank)) {
                holders.add(rank);
            }
        }
    }

    Manifest run() throws IOException {
        job.team.exchange("fetching the manifest", this::answer, List.of(this::fetch));
        return requireNonNull(manifest);
    }

    /** How many copies are left, as far as is known. */
    int copies() {
        return holders.size();
    }

    private void fetch() throws IOException {
        while (manifest == null) {
            if (holders.isEmpty()) {
                throw new CorruptDataException(
                        "no copy is left of its manifest, since too many stores are lost or damaged");
            }
            ByteSource answer = job.team.access(
                    holders.getFirst(), new ByteSink().varint(job.team.rank).varint(received.size()));
            if (answer.remaining() == 0) {
                holders.removeFirst();
            } else if (answer.varint()
                    == received.bytes(answer.bytes(answer.remaining())).size()) {
                manifest = Manifest.decode(received.view());
            }
        }
    }

    /** The manifest's size and its next piece, or nothing if that is damaged. */
    private byte[] answer(byte[] request) throws IOException {
        ByteSource source = new ByteSource(Bytes.of(request));
        Blob blob = requireNonNull(held.get(source.varint(job.team.size - 1)));
        Bytes piece = Share.read(job.session, blob, source.varint(), Transfer.MANIFEST_PIECE_BYTES);
        return piece == null
                ? new byte[0]
                : new ByteSink().varint(blob.size()).bytes(piece).toArray();
    }
}

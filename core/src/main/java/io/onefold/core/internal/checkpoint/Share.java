package io.onefold.core.internal.checkpoint;

import io.onefold.core.Address;
import io.onefold.core.Blob;
import io.onefold.core.Block;
import io.onefold.core.Session;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One rank's part of a checkpoint: some ranks' manifests, and references that keep its chunks alive. */
final class Share {
    private static final int PAGE_REFERENCES = 4096;

    private Share() {}

    static Address write(Session session, Map<Integer, Blob> manifests, Collection<Address> chunks) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        List<Address> references = new ArrayList<>();
        manifests.forEach((owner, manifest) -> {
            bytes.writeBytes(new ByteSink().varint(owner).toArray());
            manifest.encode(bytes, references);
        });
        for (List<Address> page : Team.batches(List.copyOf(chunks), PAGE_REFERENCES)) {
            references.add(session.write(new Block(page, ByteBuffer.allocate(0))));
        }
        return session.write(new Block(references, ByteBuffer.wrap(bytes.toByteArray())));
    }

    /** By the ranks whose they are. Those that are known to be damaged, or cannot be read, are left out. */
    static Map<Integer, Blob> manifestsIn(Session session, @Nullable Address share) {
        Map<Integer, Blob> manifests = new TreeMap<>();
        try {
            if (share != null) {
                Block block = session.read(List.of(share)).getFirst();
                ByteBuffer bytes = block.bytes();
                Iterator<Address> references = block.references().iterator();
                while (bytes.hasRemaining()) {
                    int owner = new ByteSource(bytes).varint(Integer.MAX_VALUE);
                    Blob manifest = Blob.decode(bytes, references);
                    session.check(manifest);
                    manifests.put(owner, manifest);
                }
            }
        } catch (IOException e) {
            // Other ranks have copies.
        }
        return manifests;
    }

    /** Null if it cannot be read. */
    static @Nullable Bytes read(Session session, Blob manifest, long offset, int most) {
        try (InputStream in = session.read(manifest, offset, Math.min(most, manifest.size() - offset))) {
            return Bytes.of(in.readAllBytes());
        } catch (IOException e) {
            return null;
        }
    }
}

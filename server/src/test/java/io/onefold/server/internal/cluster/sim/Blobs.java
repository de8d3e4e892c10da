package io.onefold.server.internal.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Address;
import io.onefold.core.Blob;
import io.onefold.core.BlobOutput;
import io.onefold.core.Block;
import io.onefold.core.NoSuchBlobException;
import io.onefold.core.RootChange;
import io.onefold.core.Session;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Named blobs, which are a root each. */
final class Blobs extends Names {
    private static final String ROOTS = "blob/";

    /** Has the data pinned, and perhaps stored, long before it is committed. */
    boolean putSlowly(Node.Server server, String name, byte[] bytes, Runnable meanwhile) throws IOException {
        try (Session session = server.store().session()) {
            BlobOutput output = session.newBlob();
            output.write(bytes);
            Blob blob = output.finish();
            meanwhile.run();
            session.renew();
            ByteArrayOutputStream encoded = new ByteArrayOutputStream();
            List<Address> references = new ArrayList<>();
            blob.encode(encoded, references);
            Address block = session.write(new Block(references, ByteBuffer.wrap(encoded.toByteArray())));
            return link(session, name, block, digest(bytes));
        }
    }

    private boolean link(Session session, String name, Address block, String digest) throws IOException {
        History.Call call = history(name).write("link", value -> true, digest);
        boolean linked = session.commit(
                List.of(new RootChange(ROOTS + name, session.root(ROOTS + name).orElse(null), block)));
        if (linked) {
            call.end();
        } else {
            call.saw("a rival", value -> true);
        }
        return linked;
    }

    @Override
    boolean copy(Node.Server server, String from, String to, Timeline.Work meanwhile) throws IOException {
        try (Session session = server.store().session()) {
            History.Call call = history(from).read("copy");
            Address block = session.root(ROOTS + from).orElse(null);
            String digest = block == null ? "" : digest(read(session, block));
            call.saw(digest);
            meanwhile.run();
            return block != null && link(session, to, block, digest);
        }
    }

    private static byte[] read(Session session, Address address) throws IOException {
        Block block = session.read(List.of(address)).getFirst();
        Blob blob = Blob.decode(block.bytes(), block.references().iterator());
        try (InputStream in = session.read(blob, 0, blob.size())) {
            return in.readAllBytes();
        }
    }

    @Override
    boolean list(Node.Server server) throws IOException {
        Map<String, History.Call> calls = new TreeMap<>();
        ALL.forEach(name -> calls.put(name, history(name).read("list")));
        List<String> found = server.store().list("", "", 100);
        assertThat(found).isSubsetOf(ALL);
        calls.forEach((name, call) -> call.saw(found.toString(), value -> value.isEmpty() != found.contains(name)));
        return true;
    }

    @Override
    boolean letGo(Node.Server server) {
        return true;
    }

    @Override
    void store(Node.Server server, String name, byte[] bytes) throws IOException {
        server.store().put(name, new ByteArrayInputStream(bytes));
    }

    @Override
    boolean remove(Node.Server server, String name) throws IOException {
        return server.store().delete(name);
    }

    @Override
    byte[] load(Node.Server server, String name, Runnable meanwhile) throws IOException {
        try (InputStream in = server.store().get(name)) {
            meanwhile.run();
            return in.readAllBytes();
        } catch (NoSuchBlobException e) {
            return null;
        }
    }
}

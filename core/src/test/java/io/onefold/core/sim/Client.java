package io.onefold.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Address;
import io.onefold.core.Blob;
import io.onefold.core.BlobInput;
import io.onefold.core.BlobOutput;
import io.onefold.core.Block;
import io.onefold.core.NoSuchBlobException;
import io.onefold.core.Onefold;
import io.onefold.core.RootChange;
import io.onefold.core.Samples;
import io.onefold.core.Session;
import io.onefold.core.SessionExpiredException;
import io.onefold.core.Stores;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** One user of a store. It dawdles wherever a collection could take something from under it. */
final class Client {
    private final Life life;
    private final World world;
    private final RandomGenerator random;
    private final Onefold store;
    private final Model model;
    private final Contents contents;

    Client(Life life, World world, Onefold store, Model model, Contents contents) {
        this.life = life;
        this.world = world;
        this.random = world.random();
        this.store = store;
        this.model = model;
        this.contents = contents;
    }

    void step() {
        String name = model.hold(random);
        switch (random.nextInt(17)) {
            case 0, 1, 2, 3 -> life.writing("put", name, () -> put(name, contents.next()));
            case 4, 5 -> life.writing("delete", name, () -> delete(name));
            case 6, 7 -> life.writing("slow put", name, () -> putSlowly(name));
            case 8, 9 -> life.writing("copy", name, () -> copy(name));
            case 10 -> life.writing("abandon", name, this::abandon);
            case 11 -> life.reading("read and delete", name, () -> readWhileDeleting(name));
            case 12, 13, 14 -> life.writing("revive", name, () -> revive(name));
            default -> {
                String any = Chance.among(random, Model.NAMES);
                life.reading("read", any, () -> read(any));
            }
        }
        model.release(name);
    }

    /** Lets a whole collection pass, or races one, or just lets others run. */
    private void dawdle() {
        switch (random.nextInt(4)) {
            case 0 -> life.collect(store);
            case 1 -> life.raceACollection(store);
            default -> world.scheduler().nap();
        }
    }

    private void write(String name, Model.Version version, Scheduler.Work commit) throws IOException {
        world.journal().note(name + " is to hold " + Model.describe(version.bytes));
        model.write(name, version, commit);
        life.maybeTakeImage();
    }

    private Model.Version version(byte[] bytes) {
        Model.Version version = new Model.Version(bytes);
        version.degradedSpell = life.degradedSpell(store);
        return version;
    }

    /** Comes to need garbage just as a collection goes for it. */
    private void revive(String name) throws IOException {
        byte[] old = model.current(name).bytes;
        if (old == null || old.length > Contents.STREAM_BUFFER_BYTES) {
            old = contents.next();
            put(name, old);
        }
        delete(name);
        life.raceACollection(store);
        put(name, contents.like(old));
    }

    private void put(String name, byte[] bytes) throws IOException {
        write(name, version(bytes), () -> Stores.put(store, name, bytes));
    }

    private void delete(String name) throws IOException {
        if (model.current(name).bytes == null) {
            assertThat(store.delete(name)).isFalse();
        } else {
            write(name, version(null), () -> assertThat(store.delete(name)).isTrue());
        }
    }

    private void putSlowly(String name) throws IOException {
        Model.Version version = version(world.oneIn(6) ? contents.nextLong() : contents.next());
        try (Session session = store.session()) {
            Blob blob = stream(session, version.bytes);
            if (world.oneIn(3)) {
                session.commit(List.of());
            }
            dawdle();
            session.renew();
            Address block = describe(session, blob);
            commit(session, name, version, block);
        }
    }

    private void commit(Session writer, String name, Model.Version version, Address block) throws IOException {
        if (!world.oneIn(3)) {
            write(name, version, () -> link(writer, name, block, List.of()));
            return;
        }
        writer.prepare();
        try (Session committer = store.session()) {
            write(name, version, () -> link(committer, name, block, List.of(writer)));
        }
    }

    private Blob stream(Session session, byte[] bytes) throws IOException {
        BlobOutput output = session.newBlob();
        output.write(bytes);
        if (bytes.length > Contents.STREAM_BUFFER_BYTES) {
            dawdle();
        }
        return output.finish();
    }

    private void abandon() throws IOException {
        try (Session session = store.session()) {
            stream(session, contents.next());
            if (world.oneIn(3)) {
                session.prepare();
            }
            world.scheduler().nap();
        }
    }

    /** Links, slices or doubles another name's blob without reading it, perhaps after that name is gone. */
    private void copy(String name) throws IOException {
        try (Session session = store.session()) {
            String source = model.hold(random);
            byte[] bytes = model.current(source).bytes;
            Address block;
            Blob blob;
            try {
                block = session.root(rootOf(source)).orElse(null);
                assertThat(block == null).isEqualTo(bytes == null);
                if (bytes == null) {
                    return;
                }
                Block found = session.read(List.of(block)).getFirst();
                blob = Blob.decode(found.bytes(), found.references().iterator());
                if (!world.oneIn(4)) {
                    delete(source);
                }
            } finally {
                model.release(source);
            }
            if (!world.oneIn(4)) {
                dawdle();
            }
            if (!world.oneIn(3)) {
                commit(session, name, new Model.Version(bytes), block);
            } else {
                edit(session, name, blob, bytes);
            }
        }
    }

    private void edit(Session session, String name, Blob blob, byte[] bytes) throws IOException {
        int start = random.nextInt(bytes.length + 1);
        int end = Math.min(bytes.length, start + 20_000);
        boolean whole = bytes.length < 50_000 && random.nextBoolean();
        Blob part = session.slice(blob, start, end - start);
        Blob result = whole ? session.concat(List.of(part, blob)) : part;
        byte[] expected = Samples.join(Arrays.copyOfRange(bytes, start, end), whole ? bytes : new byte[0]);
        dawdle();
        session.renew();
        Address block = describe(session, result);
        write(name, new Model.Version(expected), () -> link(session, name, block, List.of()));
    }

    private static String rootOf(String name) {
        return "blob/" + name;
    }

    private static Address describe(Session session, Blob blob) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        List<Address> references = new ArrayList<>();
        blob.encode(bytes, references);
        return session.write(new Block(references, ByteBuffer.wrap(bytes.toByteArray())));
    }

    private static void link(Session session, String name, Address block, List<Session> others) throws IOException {
        RootChange change =
                new RootChange(rootOf(name), session.root(rootOf(name)).orElse(null), block);
        assertThat(session.commit(List.of(change), others))
                .as("nobody else writes to %s", name)
                .isTrue();
    }

    private void read(String name) throws IOException {
        Supplier<List<byte[]>> allowed = model.watch(name);
        int offset = random.nextBoolean() ? 0 : Chance.upTo(random, 30_000);
        int length = random.nextBoolean() ? 1 << 30 : Chance.upTo(random, 30_000);
        byte[] found;
        try (BlobInput input = store.get(name, offset, length)) {
            found = input.readAllBytes();
        } catch (NoSuchBlobException e) {
            found = null;
        }
        Model.requireAmong(
                name,
                found,
                allowed.get().stream()
                        .map(bytes -> range(bytes, offset, length))
                        .toList());
    }

    private static byte[] range(byte[] bytes, int offset, int length) {
        return bytes == null
                ? null
                : Arrays.copyOfRange(bytes, Math.min(offset, bytes.length), Math.min(offset + length, bytes.length));
    }

    /** An open stream outlives its name, and any number of collections. */
    private void readWhileDeleting(String name) throws IOException {
        byte[] bytes = model.current(name).bytes;
        if (bytes == null) {
            return;
        }
        try (BlobInput input = store.get(name)) {
            byte[] start = input.readNBytes(random.nextInt(2) * random.nextInt(bytes.length + 1));
            life.writing("delete", name, () -> delete(name));
            dawdle();
            try {
                Model.requireAmong(name, Samples.join(start, input.readAllBytes()), List.<byte[]>of(bytes));
            } catch (SessionExpiredException e) {
                throw new AssertionError("an open stream must go on", e);
            }
        }
    }
}

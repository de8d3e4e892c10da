package io.onefold.objects;

import io.onefold.core.Address;
import io.onefold.core.Blob;
import io.onefold.core.BlobInput;
import io.onefold.core.BlobOutput;
import io.onefold.core.Block;
import io.onefold.core.CorruptDataException;
import io.onefold.core.Onefold;
import io.onefold.core.RootChange;
import io.onefold.core.Session;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A real store, whose sessions count what they do and can be held up or made to fail. */
public final class SpyStore implements AutoCloseable {
    public interface Hook {
        Hook NONE = () -> {};

        void run() throws IOException;
    }

    public interface BlockHook {
        void run(Block block) throws IOException;
    }

    public final AtomicInteger readCalls = new AtomicInteger();
    public final AtomicInteger blocksRead = new AtomicInteger();
    public final AtomicInteger blocksWritten = new AtomicInteger();
    public final AtomicLong blockBytesWritten = new AtomicLong();
    public final AtomicLong blobBytesRead = new AtomicLong();
    public final AtomicInteger commits = new AtomicInteger();
    public final AtomicInteger openSessions = new AtomicInteger();
    public final List<Address> leavesWritten = Collections.synchronizedList(new ArrayList<>());
    public final Set<Address> unreadable = ConcurrentHashMap.newKeySet();
    /** Runs before each call that may find its session expired. */
    public volatile Hook beforeEachCall = Hook.NONE;

    public volatile Hook beforeCommit = Hook.NONE;
    public volatile Hook beforeNodeWrite = Hook.NONE;
    public volatile BlockHook beforeBlockWrite = block -> {};

    private final Onefold real;
    private final Onefold spied;

    public SpyStore(Path directory) throws IOException {
        this(Onefold.builder(directory).open());
    }

    /** Takes over {@code store}. */
    public SpyStore(Onefold store) {
        real = store;
        spied = (Onefold) Proxy.newProxyInstance(
                Onefold.class.getClassLoader(), new Class<?>[] {Onefold.class}, (proxy, method, arguments) -> {
                    try {
                        return method.getName().equals("session")
                                ? new Spy(real.session())
                                : method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    public Onefold store() {
        return spied;
    }

    public void resetCounts() {
        List.of(readCalls, blocksRead, blocksWritten, commits).forEach(count -> count.set(0));
        blockBytesWritten.set(0);
        blobBytesRead.set(0);
    }

    @Override
    public void close() throws IOException {
        real.close();
    }

    private final class Spy implements Session {
        private final Session session;
        private boolean closed;

        Spy(Session session) {
            this.session = session;
            openSessions.incrementAndGet();
        }

        @Override
        public BlobOutput newBlob() {
            return session.newBlob();
        }

        @Override
        public Blob concat(List<Blob> blobs) throws IOException {
            beforeEachCall.run();
            return session.concat(blobs);
        }

        @Override
        public Blob slice(Blob blob, long offset, long length) throws IOException {
            beforeEachCall.run();
            return session.slice(blob, offset, length);
        }

        @Override
        public BlobInput read(Blob blob, long offset, long length) throws IOException {
            beforeEachCall.run();
            blobBytesRead.addAndGet(length);
            return session.read(blob, offset, length);
        }

        @Override
        public List<Block> read(List<Address> addresses) throws IOException {
            beforeEachCall.run();
            readCalls.incrementAndGet();
            blocksRead.addAndGet(addresses.size());
            if (addresses.stream().anyMatch(unreadable::contains)) {
                throw new CorruptDataException("a block is damaged");
            }
            return session.read(addresses);
        }

        @Override
        public Address write(Block block) throws IOException {
            beforeEachCall.run();
            if (block.bytes().get(0) == 'N') {
                beforeNodeWrite.run();
            }
            beforeBlockWrite.run(block);
            blocksWritten.incrementAndGet();
            blockBytesWritten.addAndGet(block.bytes().remaining()
                    + (long) Address.BYTES * block.references().size());
            Address address = session.write(block);
            if (block.bytes().get(0) == 'N' && block.bytes().get(2) == 0) {
                leavesWritten.add(address);
            }
            return address;
        }

        @Override
        public Optional<Address> root(String name) throws IOException {
            return session.root(name);
        }

        @Override
        public void check(Blob blob) throws IOException {
            beforeEachCall.run();
            session.check(blob);
        }

        @Override
        public void verify(Blob blob) throws IOException {
            beforeEachCall.run();
            session.verify(blob);
        }

        @Override
        public void renew() {
            session.renew();
        }

        @Override
        public void prepare() throws IOException {
            beforeEachCall.run();
            session.prepare();
        }

        @Override
        public boolean commit(List<RootChange> changes, Collection<Session> others) throws IOException {
            beforeEachCall.run();
            commits.incrementAndGet();
            beforeCommit.run();
            return session.commit(
                    changes, others.stream().map(other -> ((Spy) other).session).toList());
        }

        @Override
        public void close() {
            if (!closed) {
                closed = true;
                openSessions.decrementAndGet();
            }
            session.close();
        }
    }
}

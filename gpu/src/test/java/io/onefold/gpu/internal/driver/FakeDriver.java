package io.onefold.gpu.internal.driver;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * A driver whose streams do their work only when they are waited for, so a missing wait or a reused buffer gives a wrong
 * digest. Memory is limited and starts as rubbish. What would crash or corrupt a real process is noted in {@link #misuses}.
 */
public final class FakeDriver implements Driver {
    /** Runs at the start of each call, with no lock held. It may block or throw. */
    public interface Hook {
        void before(String call) throws DriverException;
    }

    public static final class Card {
        public volatile Hook hook = call -> {};
        /** What other processes leave. */
        public volatile long memoryBytes = 1L << 30;
        /** Memory that is reported as free and cannot be had, as when another process takes it first. */
        public volatile long phantomBytes;
        /** A chunk of this length gets a wrong digest. */
        public volatile int miscomputedLength = -1;

        public final AtomicLong heldBytes = new AtomicLong();
        public final AtomicLong mostHeldBytes = new AtomicLong();
        public final AtomicInteger allocations = new AtomicInteger();
        public final AtomicInteger launches = new AtomicInteger();
        public final AtomicInteger openContexts = new AtomicInteger();
    }

    public final List<Card> cards;
    public final List<String> misuses = new CopyOnWriteArrayList<>();

    public FakeDriver(int count) {
        cards = IntStream.range(0, count).mapToObj(i -> new Card()).toList();
    }

    public static DriverException fault() {
        return new DriverException("illegal address", false);
    }

    public static DriverException outOfMemory() {
        return new DriverException("out of memory", true);
    }

    @Override
    public int deviceCount() {
        return cards.size();
    }

    @Override
    public Context open(int ordinal) throws DriverException {
        Card card = cards.get(ordinal);
        card.hook.before("open");
        card.openContexts.incrementAndGet();
        return new FakeContext(card);
    }

    private synchronized void change(Runnable change) {
        change.run();
    }

    private void require(boolean condition, String misuse) {
        if (!condition) {
            misuses.add(misuse);
        }
    }

    private final class FakeContext implements Context {
        private final Card card;
        private final Set<FakeBuffer> buffers = new HashSet<>();
        private volatile boolean closed;
        private volatile DriverException stickyFault;

        FakeContext(Card card) {
            this.card = card;
        }

        private void enter(String call) throws DriverException {
            if (stickyFault != null) {
                throw stickyFault;
            }
            try {
                card.hook.before(call);
            } catch (DriverException e) {
                if (!e.isOutOfMemory()) {
                    stickyFault = e;
                }
                throw e;
            }
            require(!closed, call + " on a closed context");
        }

        @Override
        public String model() {
            return "fake";
        }

        @Override
        public long freeBytes() throws DriverException {
            enter("freeBytes");
            return card.memoryBytes + card.phantomBytes - card.heldBytes.get();
        }

        @Override
        public Buffer allocate(int bytes) throws DriverException {
            enter("allocate");
            synchronized (FakeDriver.this) {
                card.allocations.incrementAndGet();
                if (card.heldBytes.get() + bytes > card.memoryBytes) {
                    throw outOfMemory();
                }
                card.mostHeldBytes.accumulateAndGet(card.heldBytes.addAndGet(bytes), Math::max);
                FakeBuffer buffer = new FakeBuffer(bytes);
                buffers.add(buffer);
                return buffer;
            }
        }

        @Override
        public Stream newStream() throws DriverException {
            enter("newStream");
            return new FakeStream();
        }

        @Override
        public void close() {
            change(() -> {
                require(!closed, "closed twice");
                closed = true;
                List.copyOf(buffers).forEach(FakeBuffer::release);
                card.openContexts.decrementAndGet();
            });
        }

        private final class FakeBuffer implements Buffer {
            final ByteBuffer host;
            final ByteBuffer device;
            volatile FakeStream busyOn;

            FakeBuffer(int bytes) {
                host = rubbish(bytes, 0x5a);
                device = rubbish(bytes, 0xa5);
            }

            @Override
            public ByteBuffer host() {
                return host;
            }

            @Override
            public void free() throws DriverException {
                enter("free");
                require(busyOn == null, "freed with work pending");
                change(this::release);
            }

            void release() {
                require(buffers.remove(this), "freed twice");
                card.heldBytes.addAndGet(-host.capacity());
            }
        }

        private final class FakeStream implements Stream {
            private final List<Runnable> pending = new ArrayList<>();
            private final Set<FakeBuffer> used = new HashSet<>();

            @Override
            public void copyIn(Buffer buffer, int offset, int bytes) throws DriverException {
                FakeBuffer both = use("copyIn", buffer);
                pending.add(() -> both.device.put(offset, both.host, offset, bytes));
            }

            @Override
            public void launch(Buffer buffer, int warps) throws DriverException {
                FakeBuffer both = use("launch", buffer);
                card.launches.incrementAndGet();
                pending.add(() -> kernel(both.device, warps, card.miscomputedLength));
            }

            @Override
            public void copyOut(Buffer buffer, int offset, int bytes) throws DriverException {
                FakeBuffer both = use("copyOut", buffer);
                pending.add(() -> both.host.put(offset, both.device, offset, bytes));
            }

            @Override
            public void await() throws DriverException {
                enter("await");
                pending.forEach(Runnable::run);
                pending.clear();
                used.forEach(buffer -> buffer.busyOn = null);
                used.clear();
            }

            private FakeBuffer use(String call, Buffer buffer) throws DriverException {
                enter(call);
                FakeBuffer both = (FakeBuffer) buffer;
                change(() -> require(buffers.contains(both), call + " on a freed buffer"));
                require(both.busyOn == null || both.busyOn == this, call + " on another stream's buffer");
                both.busyOn = this;
                used.add(both);
                return both;
            }
        }
    }

    /** Reads the buffer as {@code fingerprint.cu} does, and insists on what that relies on. */
    private void kernel(ByteBuffer memory, int warps, int miscomputedLength) {
        int prefixBytes = memory.getInt(64);
        int digestsOffset = memory.getInt(68);
        require(digestsOffset % 128 == 0, "unaligned digests");
        int previousLength = Integer.MAX_VALUE;
        for (int thread = 0; thread < warps * WARP; thread++) {
            int offset = memory.getInt(128 + 8 * thread);
            int length = memory.getInt(132 + 8 * thread);
            require(offset % 128 == 0, "unaligned chunk");
            require(length <= previousLength, "chunks are not longest first");
            previousLength = length;
            MessageDigest sha256 = sha256();
            sha256.update(memory.slice(0, prefixBytes));
            sha256.update(memory.slice(offset, length == miscomputedLength ? length - 1 : length));
            memory.put(digestsOffset + 32 * thread, sha256.digest());
        }
    }

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }

    private static ByteBuffer rubbish(int bytes, int value) {
        byte[] memory = new byte[bytes];
        Arrays.fill(memory, (byte) value);
        return ByteBuffer.wrap(memory).order(ByteOrder.LITTLE_ENDIAN);
    }
}

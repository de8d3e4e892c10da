package io.onefold.core.sim;

import static io.onefold.core.Samples.KIB;

import io.onefold.core.Archives;
import io.onefold.core.Chunking;
import io.onefold.core.Samples;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Makes data that has much in common with what came before, deleted or not, since sharing is what collection can get wrong. */
public final class Contents {
    private static final int REMEMBERED = 5;

    /** A stream stores nothing until it has this much. */
    static final int STREAM_BUFFER_BYTES = 256 * KIB;

    private final RandomGenerator random;
    private final boolean cutsTars;
    private final List<byte[]> earlier = new ArrayList<>();
    private final List<byte[]> files = new ArrayList<>();
    private final Deque<byte[]> retries = new ArrayDeque<>();

    public Contents(RandomGenerator random, Chunking chunking) {
        this.random = random;
        cutsTars = chunking.equals(Chunking.contentDefined());
        earlier.add(fresh(5 * Layout.BLOCK_BYTES));
        for (int i = 0; i < 8; i++) {
            files.add(fresh(random.nextInt(200, 5000)));
        }
    }

    /** Clients send again what a crash interrupted, and so come to rely on whatever it left. */
    void retry(List<byte[]> interrupted) {
        retries.clear();
        interrupted.stream().filter(bytes -> bytes.length < STREAM_BUFFER_BYTES).forEach(retries::add);
    }

    /** The same again, or something that would be stored as deltas against it. */
    public byte[] like(byte[] bytes) {
        return Chance.oneIn(random, 3) ? bytes : Samples.edited(bytes, random.nextLong(), 2500);
    }

    public byte[] next() {
        if (!retries.isEmpty()) {
            return retries.remove();
        }
        byte[] old = Chance.among(random, earlier);
        return switch (random.nextInt(10)) {
            case 0 -> fresh(random.nextInt(400));
            case 1, 2, 3 -> old;
            case 4, 5 -> remember(Samples.edited(old, random.nextLong(), 2500));
            case 6 -> remember(fresh(random.nextInt(1, 8 * Layout.BLOCK_BYTES)));
            default -> remember(cutsTars ? tar() : blocks(random.nextInt(1, 8)));
        };
    }

    /** So long that part of it is stored, and its tree has begun, while the stream is still open. */
    public byte[] nextLong() {
        byte[] start = cutsTars ? tar() : blocks(6);
        byte[] bytes = new byte[STREAM_BUFFER_BYTES + 2 * start.length];
        for (int at = 0; at + start.length <= bytes.length; at += start.length * (cutsTars ? 4 : 1)) {
            System.arraycopy(start, 0, bytes, at, start.length);
        }
        return Samples.join(bytes, next());
    }

    private byte[] remember(byte[] bytes) {
        earlier.add(bytes);
        if (earlier.size() > REMEMBERED) {
            earlier.remove(random.nextInt(REMEMBERED));
        }
        return bytes;
    }

    private byte[] fresh(int size) {
        return Chance.oneIn(random, 4)
                ? Samples.text(random.nextLong(), size)
                : Samples.random(random.nextLong(), size);
    }

    private byte[] blocks(int count) {
        return Samples.join(Stream.generate(this::block).limit(count).toArray(byte[][]::new));
    }

    private byte[] block() {
        byte[] old = Chance.among(random, earlier);
        int start = random.nextInt(old.length / Layout.BLOCK_BYTES + 1) * Layout.BLOCK_BYTES;
        return varied(Arrays.copyOfRange(old, start, start + Layout.BLOCK_BYTES));
    }

    private byte[] tar() {
        List<byte[]> members = new ArrayList<>();
        for (int left = random.nextInt(1, 8); left > 0; left--) {
            int file = random.nextInt(files.size());
            files.set(file, varied(files.get(file)));
            members.add(files.get(file));
        }
        return Archives.tar(Archives.Dialect.USTAR, random.nextInt(2), members).bytes();
    }

    private byte[] varied(byte[] bytes) {
        return switch (random.nextInt(6)) {
            case 0 -> fresh(bytes.length);
            case 1, 2 -> Samples.edited(bytes, random.nextLong(), 1500);
            default -> bytes;
        };
    }
}

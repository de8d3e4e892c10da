package io.onefold.core.internal.digest;

import io.onefold.core.Address;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** Feeds messages to the lanes of {@link VectorSha256}, the longest first, each to the first lane that is free. */
final class Sha256Lanes {
    private static final int LANES = VectorSha256.LANES;
    private static final int BLOCK_BYTES = Sha256.BLOCK_BYTES;
    private static final int STATE_WORDS = 8;
    private static final int[] FIRST_STATE = fractionsOfRoots(STATE_WORDS, StrictMath::sqrt);
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    private final int[] state = new int[STATE_WORDS * LANES];
    private final int[] words = new int[VectorSha256.ROUNDS * LANES];
    private final List<Lane> busy = new ArrayList<>(LANES);
    private final List<ByteBuffer> messages;
    private final Iterator<Integer> waiting;
    private final int[] afterPrefix;
    private final byte[] digests;

    /** Goes through a message's whole blocks where they lie, and then through a padded copy of the rest. */
    private static final class Lane {
        final int number;
        final int message;
        byte[] bytes;
        int at;
        int end;
        boolean inPadding;

        Lane(int number, int message, ByteBuffer content) {
            this.number = number;
            this.message = message;
            bytes = content.array();
            at = content.arrayOffset() + content.position();
            end = at + content.remaining() / BLOCK_BYTES * BLOCK_BYTES;
        }

        void pad(int messageBytes) {
            int rest = messageBytes % BLOCK_BYTES;
            end = rest < BLOCK_BYTES - Long.BYTES ? BLOCK_BYTES : 2 * BLOCK_BYTES;
            bytes = ByteBuffer.allocate(end)
                    .put(bytes, at, rest)
                    .put((byte) 0x80)
                    .putLong(end - Long.BYTES, Byte.SIZE * ((long) BLOCK_BYTES + messageBytes))
                    .array();
            at = 0;
            inPadding = true;
        }
    }

    private Sha256Lanes(byte[] prefix, List<ByteBuffer> messages) {
        this.messages = messages;
        digests = new byte[messages.size() * Address.BYTES];
        waiting = IntStream.range(0, messages.size())
                .boxed()
                .sorted(Comparator.comparingInt(
                        message -> -messages.get(message).remaining()))
                .iterator();
        setState(0, FIRST_STATE);
        load(prefix, 0, 0);
        VectorSha256.compress(state, words);
        afterPrefix = stateOf(0);
    }

    /** As {@link Sha256#ofEach}, for messages that have arrays. */
    static byte[] ofEach(byte[] prefix, List<ByteBuffer> messages) {
        Sha256Lanes lanes = new Sha256Lanes(prefix, messages);
        for (int lane = 0; lane < LANES; lane++) {
            lanes.fill(lane);
        }
        while (!lanes.busy.isEmpty()) {
            lanes.moveOn(lanes.runUntilOneEnds());
        }
        return lanes.digests;
    }

    /** The standard's constants: the first bits after the point of the roots of the first primes. */
    static int[] fractionsOfRoots(int count, DoubleUnaryOperator root) {
        return IntStream.iterate(2, n -> n + 1)
                .filter(n -> IntStream.range(2, n).noneMatch(divisor -> n % divisor == 0))
                .limit(count)
                .map(prime -> (int) (long) Math.scalb(root.applyAsDouble(prime), Integer.SIZE))
                .toArray();
    }

    private void fill(int lane) {
        if (waiting.hasNext()) {
            int message = waiting.next();
            busy.add(new Lane(lane, message, messages.get(message)));
            setState(lane, afterPrefix);
        }
    }

    private Lane runUntilOneEnds() {
        Lane first = busy.getFirst();
        for (Lane lane : busy) {
            first = lane.end - lane.at < first.end - first.at ? lane : first;
        }
        while (first.at < first.end) {
            step();
        }
        return first;
    }

    private void step() {
        for (int i = 0; i < busy.size(); i++) {
            Lane lane = busy.get(i);
            load(lane.bytes, lane.at, lane.number);
            lane.at += BLOCK_BYTES;
        }
        VectorSha256.compress(state, words);
    }

    private void load(byte[] bytes, int at, int lane) {
        for (int word = 0; word < BLOCK_BYTES / Integer.BYTES; word++) {
            words[word * LANES + lane] = (int) WORDS.get(bytes, at + word * Integer.BYTES);
        }
    }

    private void moveOn(Lane lane) {
        if (!lane.inPadding) {
            lane.pad(messages.get(lane.message).remaining());
            return;
        }
        ByteBuffer.wrap(digests, lane.message * Address.BYTES, Address.BYTES)
                .asIntBuffer()
                .put(stateOf(lane.number));
        busy.remove(lane);
        fill(lane.number);
    }

    private int[] stateOf(int lane) {
        int[] values = new int[STATE_WORDS];
        Arrays.setAll(values, word -> state[word * LANES + lane]);
        return values;
    }

    private void setState(int lane, int[] values) {
        for (int word = 0; word < STATE_WORDS; word++) {
            state[word * LANES + lane] = values[word];
        }
    }
}

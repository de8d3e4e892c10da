package io.onefold.tiering.internal.flow;

import static java.util.Objects.requireNonNullElse;

import io.onefold.core.internal.format.Bytes;
import io.onefold.tiering.internal.cloud.Sink;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Chunks by channel and partition, in memory up to a limit and then in a file for each channel. The files are unlinked as they
 * are opened, so a killed job leaves none. No channel is read and written at the same time.
 */
public final class Spill implements Closeable {
    private final long limitBytes;
    private final Map<Integer, Lane> lanes = new HashMap<>();
    private long heldBytes;

    /** One channel. */
    private static final class Lane {
        final Map<Integer, List<Bytes>> held = new HashMap<>();

        /** Where each partition's last run starts. A run is the start of the one before it, or -1, a count, and its chunks. */
        final Map<Integer, Long> lastRuns = new HashMap<>();

        @Nullable
        FileChannel file;
    }

    public Spill(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    public synchronized void write(int channel, int partition, Bytes chunk) throws IOException {
        lane(channel)
                .held
                .computeIfAbsent(partition, absent -> new ArrayList<>())
                .add(chunk);
        heldBytes += chunk.array().length;
        if (heldBytes > limitBytes) {
            for (Lane lane : lanes.values()) {
                spill(lane);
            }
            heldBytes = 0;
        }
    }

    private Lane lane(int channel) {
        return lanes.computeIfAbsent(channel, absent -> new Lane());
    }

    private static void spill(Lane lane) throws IOException {
        if (lane.held.isEmpty()) {
            return;
        }
        if (lane.file == null) {
            lane.file = FileChannel.open(
                    Files.createTempFile("onefold-tier-", ""),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        long position = lane.file.position();
        DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(lane.file), 1 << 18));
        for (Map.Entry<Integer, List<Bytes>> partition : lane.held.entrySet()) {
            out.writeLong(requireNonNullElse(lane.lastRuns.put(partition.getKey(), position), -1L));
            out.writeInt(partition.getValue().size());
            position += Long.BYTES + Integer.BYTES;
            for (Bytes chunk : partition.getValue()) {
                out.writeInt(chunk.length());
                out.write(chunk.array(), chunk.offset(), chunk.length());
                position += Integer.BYTES + chunk.length();
            }
        }
        out.flush();
        lane.held.clear();
    }

    public void read(int channel, int partition, Sink<Bytes> chunks) throws IOException {
        List<Bytes> held;
        long run;
        FileChannel file;
        synchronized (this) {
            Lane lane = lane(channel);
            held = lane.held.getOrDefault(partition, List.of());
            run = lane.lastRuns.getOrDefault(partition, -1L);
            file = lane.file;
        }
        while (file != null && run >= 0) {
            ByteBuffer head = read(file, run, Long.BYTES + Integer.BYTES).buffer();
            long position = run + head.remaining();
            run = head.getLong();
            for (int left = head.getInt(); left > 0; left--) {
                int length = read(file, position, Integer.BYTES).buffer().getInt();
                chunks.accept(read(file, position + Integer.BYTES, length));
                position += Integer.BYTES + length;
            }
        }
        for (Bytes chunk : held) {
            chunks.accept(chunk);
        }
    }

    private static Bytes read(FileChannel file, long position, int length) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(length);
        while (buffer.hasRemaining()) {
            if (file.read(buffer, position + buffer.position()) < 0) {
                throw new EOFException("a temporary file of the batch job was cut short");
            }
        }
        return Bytes.of(buffer.array());
    }

    synchronized void drop(int channel) throws IOException {
        Lane lane = lane(channel);
        lanes.remove(channel);
        lane.held.values().forEach(chunks -> chunks.forEach(chunk -> heldBytes -= chunk.array().length));
        if (lane.file != null) {
            lane.file.close();
        }
    }

    @Override
    public synchronized void close() throws IOException {
        for (int channel : List.copyOf(lanes.keySet())) {
            drop(channel);
        }
    }
}

package io.onefold.tiering.internal.flow;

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
    /** Small chunks are joined up to this size, so that one read brings many. */
    private static final int RUN_BYTES = 256 << 10;

    private static final int OVERHEAD_BYTES_PER_CHUNK = 48;
    private static final int LINK_BYTES = Long.BYTES + Integer.BYTES;

    private final long limitBytes;
    private final Map<Integer, Lane> lanes = new HashMap<>();
    /** Chunks are copied into these, which are used again. The chunks themselves would outlive many young collections. */
    private final List<byte[]> slabs = new ArrayList<>();

    private int slab;
    private int slabOffset;
    private long heldBytes;

    /** Some of a partition's chunks in a file. They follow a link to the run before, and {@code length} counts both. */
    private record Run(long position, int length) {
        static final Run NONE = new Run(0, 0);
    }

    /** One channel. */
    private static final class Lane {
        final Map<Integer, List<Bytes>> held = new HashMap<>();

        final Map<Integer, Run> lastRuns = new HashMap<>();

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
                .add(chunk.length() > RUN_BYTES / 4 ? copyAlone(chunk) : copyToSlab(chunk));
        if (heldBytes > limitBytes) {
            for (Lane lane : lanes.values()) {
                spill(lane);
            }
            heldBytes = 0;
            slab = 0;
            slabOffset = 0;
        }
    }

    private Bytes copyAlone(Bytes chunk) {
        heldBytes += chunk.length() + OVERHEAD_BYTES_PER_CHUNK;
        return chunk.copy();
    }

    private Bytes copyToSlab(Bytes chunk) {
        if (slabOffset + chunk.length() > RUN_BYTES) {
            slab++;
            slabOffset = 0;
        }
        if (slab == slabs.size()) {
            slabs.add(new byte[RUN_BYTES]);
        }
        Bytes copy = new Bytes(slabs.get(slab), slabOffset, chunk.length());
        System.arraycopy(chunk.array(), chunk.offset(), copy.array(), slabOffset, chunk.length());
        slabOffset += chunk.length();
        heldBytes += chunk.length() + OVERHEAD_BYTES_PER_CHUNK;
        return copy;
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
            Run last = lane.lastRuns.getOrDefault(partition.getKey(), Run.NONE);
            boolean isOpen = false;
            for (Bytes chunk : partition.getValue()) {
                if (!isOpen || last.length + chunk.length() > RUN_BYTES) {
                    out.writeLong(last.position);
                    out.writeInt(last.length);
                    last = new Run(position, LINK_BYTES);
                    isOpen = true;
                }
                out.write(chunk.array(), chunk.offset(), chunk.length());
                last = new Run(last.position, last.length + chunk.length());
                position = last.position + last.length;
            }
            lane.lastRuns.put(partition.getKey(), last);
        }
        out.flush();
        lane.held.clear();
    }

    public void read(int channel, int partition, Sink<Bytes> chunks) throws IOException {
        List<Bytes> held;
        Run run;
        FileChannel file;
        synchronized (this) {
            Lane lane = lane(channel);
            // Writes to other channels may fill the slabs anew while these are being read.
            held = lane.held.getOrDefault(partition, List.of()).stream()
                    .map(Bytes::copy)
                    .toList();
            run = lane.lastRuns.getOrDefault(partition, Run.NONE);
            file = lane.file;
        }
        while (file != null && run.length > 0) {
            Bytes stored = read(file, run.position, run.length);
            chunks.accept(stored.slice(LINK_BYTES, run.length - LINK_BYTES));
            ByteBuffer link = stored.buffer();
            run = new Run(link.getLong(), link.getInt());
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

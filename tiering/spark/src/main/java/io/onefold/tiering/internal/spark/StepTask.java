package io.onefold.tiering.internal.spark;

import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.cloud.CloudAddress;
import io.onefold.tiering.internal.cloud.S3Cloud;
import io.onefold.tiering.internal.cloud.Sink;
import io.onefold.tiering.internal.flow.Flow;
import io.onefold.tiering.internal.flow.Outbox;
import io.onefold.tiering.internal.flow.Part;
import io.onefold.tiering.internal.flow.Spill;
import io.onefold.tiering.internal.format.Vault;
import io.onefold.tiering.internal.job.OpenTier;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.util.TaskCompletionListener;
import scala.Tuple2;

/** One partition of a step, on an executor. What it reads and writes goes through temporary files, so its memory is bounded. */
record StepTask(Access access, Flow.Step step)
        implements Function2<Integer, Iterator<Tuple2<Route, byte[]>>, Iterator<Tuple2<Route, byte[]>>> {
    private static final int BUFFER_BYTES = 32 << 20;

    /** An executor keeps its clients for as long as it lives. */
    private static final Map<CloudAddress, Cloud> CLOUDS = new ConcurrentHashMap<>();

    /** What an executor needs beside its own AWS credentials. The master key is in hex, and empty if there is none. */
    record Access(CloudAddress address, long tierHigh, long tierLow, String masterKey) implements Serializable {
        static Access of(CloudAddress address, Vault vault) {
            return new Access(
                    address,
                    vault.tier().high(),
                    vault.tier().low(),
                    vault.keys().encrypts()
                            ? HexFormat.of().formatHex(vault.keys().master())
                            : "");
        }

        Vault open() {
            return new Vault(
                    CLOUDS.computeIfAbsent(address, absent -> new S3Cloud(address, null)),
                    new Id(tierHigh, tierLow),
                    masterKey.isEmpty()
                            ? Keyring.NONE
                            : Keyring.of(HexFormat.of().parseHex(masterKey)),
                    OpenTier.CODEC);
        }

        @Override
        public String toString() {
            return address.url();
        }
    }

    @Override
    public Iterator<Tuple2<Route, byte[]>> call(Integer partition, Iterator<Tuple2<Route, byte[]>> chunks)
            throws IOException {
        FileChannel file = FileChannel.open(
                Files.createTempFile("onefold-tier-", ""),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) ended -> close(file));
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
        AtomicLong written = new AtomicLong();
        try (Spill input = new Spill(BUFFER_BYTES)) {
            while (chunks.hasNext()) {
                Tuple2<Route, byte[]> chunk = chunks.next();
                input.write(chunk._1().channel(), partition, Bytes.of(chunk._2()));
            }
            Part.run(
                    step,
                    access.open(),
                    partition,
                    new Flow.Exchange() {
                        @Override
                        public void read(int channel, Sink<Bytes> sink) throws IOException {
                            input.read(channel, partition, sink);
                        }

                        @Override
                        public void write(int channel, int target, Bytes chunk) throws IOException {
                            out.writeInt(channel);
                            out.writeInt(target);
                            out.writeInt(chunk.length());
                            out.write(chunk.array(), chunk.offset(), chunk.length());
                            written.incrementAndGet();
                        }
                    },
                    new Outbox());
        }
        out.flush();
        DataInputStream in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0))));
        return Stream.generate(() -> next(in)).limit(written.get()).iterator();
    }

    private static Tuple2<Route, byte[]> next(DataInputStream in) {
        try {
            return new Tuple2<>(new Route(in.readInt(), in.readInt()), in.readNBytes(in.readInt()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void close(FileChannel file) {
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

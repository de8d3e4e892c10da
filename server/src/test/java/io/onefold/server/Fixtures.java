package io.onefold.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Onefold;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.storage.EmbeddedStorage;
import io.onefold.server.internal.storage.GuardedInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.SequenceInputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** What the module's tests share. */
public final class Fixtures {
    public static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    /** Who holds the store while a test runs. */
    public enum Holder {
        COMMAND,
        SERVER
    }

    private Fixtures() {}

    public static Node startNode(Path store) throws IOException {
        return Node.builder(store).listen(ANY_PORT).adminListen(ANY_PORT).start();
    }

    /** A node with the bucket "vault", which takes the AWS keys that the build gives to tests. */
    public static Node startCloud(Path store) throws IOException {
        Node cloud = Node.builder(store)
                .listen(ANY_PORT)
                .adminListen(ANY_PORT)
                .credentials(System.getenv("AWS_ACCESS_KEY_ID"), System.getenv("AWS_SECRET_ACCESS_KEY"))
                .start();
        cloud.objects().createBucket("vault");
        return cloud;
    }

    public static byte[] randomBytes(long seed, int sizeBytes) {
        byte[] bytes = new byte[sizeBytes];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    /** A copy with a changed byte in every block, so that deltas can save what duplicates cannot. */
    public static byte[] slightlyChanged(byte[] bytes) {
        byte[] changed = bytes.clone();
        for (int at = 0; at < changed.length; at += 16 << 10) {
            changed[at]++;
        }
        return changed;
    }

    /** Gives {@code bytes} and then throws {@code failure}. */
    public static InputStream failingAfter(byte[] bytes, IOException failure) {
        return new SequenceInputStream(
                new ByteArrayInputStream(bytes), new GuardedInput(InputStream.nullInputStream(), e -> e) {
                    @Override
                    public int read(byte[] buffer, int offset, int length) throws IOException {
                        throw failure;
                    }
                });
    }

    /** Every path under {@code folder}, relative to it. */
    public static List<String> namesUnder(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.skip(1)
                    .map(path -> folder.relativize(path).toString())
                    .sorted()
                    .toList();
        }
    }

    public static EmbeddedStorage openStorage(Path store) throws IOException {
        return EmbeddedStorage.open(Onefold.builder(store), DataFolders.of(store));
    }

    public static List<Path> filesUnder(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(Files::isRegularFile).sorted().toList();
        }
    }

    /** Leaves the folder empty, as a disk that did not mount does. */
    public static void wipe(Path folder) throws IOException {
        for (String name : namesUnder(folder).reversed()) {
            Files.delete(folder.resolve(name));
        }
    }

    public static Path largestPack(Path folder) throws IOException {
        return Collections.max(
                filesUnder(folder.resolve("packs")),
                Comparator.comparingLong(file -> file.toFile().length()));
    }

    public static void flipMiddleByte(Path file) throws IOException {
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            open.seek(open.length() / 2);
            int value = open.read();
            open.seek(open.length() / 2);
            open.write(~value);
        }
    }

    /** Waits for background work. Only a hang uses up the patience. */
    public static void await(Callable<Boolean> condition) throws Exception {
        for (int tries = 0; !condition.call(); tries++) {
            assertThat(tries).as("tries before the condition holds").isLessThan(3000);
            Thread.sleep(20);
        }
    }
}

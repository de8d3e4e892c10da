package io.onefold.server;

import io.onefold.server.internal.storage.GuardedInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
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
}

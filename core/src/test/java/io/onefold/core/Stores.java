package io.onefold.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.internal.Engine;
import io.onefold.core.internal.Settings;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.fingerprint.CpuFingerprints;
import io.onefold.core.internal.folders.Wishes;
import io.onefold.core.internal.index.Database;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Short ways to use a store, and to look at and harm its files. */
public final class Stores {
    /** In a store without parity: a sector for each image. */
    public static final long SMALLEST_METADATA_PACK_BYTES = 8192;

    private Stores() {}

    public static Onefold open(Path directory) throws IOException {
        return Onefold.builder(directory).open();
    }

    public static Onefold open(List<Device> devices, Wishes wishes, long memoryBytes, Database.Factory databases)
            throws IOException {
        return open(new Settings(devices, wishes, true, memoryBytes, databases, CpuFingerprints::new));
    }

    public static Onefold open(Settings settings) throws IOException {
        return Engine.open(settings);
    }

    public static void put(Onefold store, String name, byte[] bytes) throws IOException {
        store.put(name, new ByteArrayInputStream(bytes));
    }

    public static byte[] get(Onefold store, String name) throws IOException {
        try (InputStream in = store.get(name)) {
            return in.readAllBytes();
        }
    }

    public static Blob write(Session session, byte[] bytes) throws IOException {
        BlobOutput output = session.newBlob();
        output.write(bytes);
        return output.finish();
    }

    public static byte[] read(Session session, Blob blob) throws IOException {
        try (InputStream in = session.read(blob, 0, blob.size())) {
            return in.readAllBytes();
        }
    }

    /** Commits a blob under a root of its own. */
    public static void keep(Session session, String root, Blob blob) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        List<Address> references = new ArrayList<>();
        blob.encode(bytes, references);
        Address block = session.write(new Block(references, ByteBuffer.wrap(bytes.toByteArray())));
        assertThat(session.commit(List.of(new RootChange("blob/" + root, null, block))))
                .isTrue();
    }

    /** Compares without printing megabytes when they differ. */
    public static void assertSame(byte[] actual, byte[] expected) {
        assertThat(Arrays.mismatch(actual, expected))
                .as("first difference between %d and %d bytes", actual.length, expected.length)
                .isEqualTo(-1);
    }

    /** The files under a folder, largest first. */
    public static List<Path> files(Path directory) throws IOException {
        try (Stream<Path> all = Files.walk(directory)) {
            return all.filter(Files::isRegularFile)
                    .sorted(Comparator.comparingLong(file -> -file.toFile().length()))
                    .toList();
        }
    }

    public static long packBytes(Path store) throws IOException {
        return files(store.resolve("packs")).stream()
                .mapToLong(file -> file.toFile().length())
                .sum();
    }

    public static void deleteIndex(Path store) throws IOException {
        for (Path file : files(store.resolve("index"))) {
            Files.delete(file);
        }
        Files.delete(store.resolve("index"));
    }

    public static void flipBit(Path file, long position) throws IOException {
        try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
            bytes.seek(position);
            int old = bytes.read();
            bytes.seek(position);
            bytes.write(old ^ 0x10);
        }
    }

    /** Runs before each call, and may fail it. */
    public interface Interceptor {
        void before(String method, Object[] arguments) throws IOException;
    }

    public static <T> T intercept(Class<T> type, T real, Interceptor interceptor) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().equals("equals")) {
                        return System.identityHashCode(proxy) == System.identityHashCode(arguments[0]);
                    }
                    interceptor.before(method.getName(), arguments);
                    try {
                        return method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    public static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> all = Files.walk(from)) {
            for (Path path : all.toList()) {
                Files.copy(path, to.resolve(from.relativize(path)));
            }
        }
    }
}

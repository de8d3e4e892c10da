package io.onefold.server.internal.launch;

import com.github.luben.zstd.util.ZstdVersion;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.rocksdb.util.Environment;

/**
 * Unpacks this platform's RocksDB and zstd into a folder for {@code java.library.path}. Left to themselves, both unpack
 * into the temp folder at every start, and leave their copies there when the process is killed.
 */
public final class NativeLibraries {
    private NativeLibraries() {}

    public static void main(String[] args) throws IOException {
        Path folder = Files.createDirectories(Path.of(args[0]));
        unpack(Environment.getJniLibraryFileName("rocksdb"), folder);
        Files.writeString(folder.resolve("musl"), Environment.isMuslLibc() + "\n");

        boolean mac = System.getProperty("os.name").startsWith("Mac");
        String system = mac ? "darwin" : System.getProperty("os.name").toLowerCase(Locale.ROOT);
        String library = System.mapLibraryName("zstd-jni-" + ZstdVersion.VERSION);
        unpack(system + "/" + System.getProperty("os.arch") + "/" + library, folder);
    }

    private static void unpack(String resource, Path folder) throws IOException {
        try (InputStream library = ClassLoader.getSystemResourceAsStream(resource)) {
            // On a platform that the jar does not cover, the library's own loader has more to try and more to say.
            if (library != null) {
                Files.copy(library, folder.resolve(Path.of(resource).getFileName()));
            }
        }
    }
}

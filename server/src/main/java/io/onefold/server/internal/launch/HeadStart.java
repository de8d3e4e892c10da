package io.onefold.server.internal.launch;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.luben.zstd.util.Native;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.text.Text;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.rocksdb.util.Environment;

/** Loads on a second core what a command is about to need, while the first parses its arguments. */
public final class HeadStart {
    private static final Set<String> WITH_A_STORE =
            Set.of("serve", "put", "get", "ls", "rm", "stats", "user", "quota", "gc", "verify", "repair");

    /** The others neither cut nor code more than a few bytes, and would only wait for the module. */
    private static final Set<String> WITH_VECTORS =
            Set.of("serve", "put", "gc", "verify", "repair", "estimate", "tier", "parity", "checkpoint", "gpu");

    private final CompletableFuture<Void> done;

    public HeadStart(String command) {
        done = CompletableFuture.runAsync(
                () -> load(command), task -> Thread.ofPlatform().daemon().start(task));
    }

    private static void load(String command) {
        try {
            if (WITH_VECTORS.contains(command)) {
                VectorModule.load();
                for (String type : List.of("ByteVector", "IntVector", "FloatVector")) {
                    Class.forName("jdk.incubator.vector." + type, true, ClassLoader.getPlatformClassLoader());
                }
            }
            if (WITH_A_STORE.contains(command)) {
                loadWhatAStoreNeeds();
            }
        } catch (GeneralSecurityException | ClassNotFoundException | LinkageError e) {
            // If the command needs it, it meets the same failure and reports it.
        }
    }

    /** Each of these is slow the first time only. */
    private static void loadWhatAStoreNeeds() throws GeneralSecurityException {
        MessageDigest.getInstance("SHA-256");
        var unused = List.of(
                Text.timeFormat().format(Instant.EPOCH),
                Text.size(1 << 20),
                Caffeine.newBuilder().maximumSize(1).build(),
                DataFolders.of().hashCode());
        // Only if the launcher has unpacked it: otherwise this throws, and the engine unpacks it.
        System.loadLibrary(Environment.getJniLibraryName("rocksdb"));
        Native.load();
    }

    /** The engine looks for the module only once, and a process must not exit while a native library is being loaded. */
    public void await() {
        done.join();
    }
}

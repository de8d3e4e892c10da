package io.onefold.server.internal.cli;

import static java.util.Objects.requireNonNull;

import io.onefold.core.NoSuchStoreException;
import io.onefold.core.Onefold;
import io.onefold.core.OnefoldBuilder;
import io.onefold.core.StoreLockedException;
import io.onefold.server.internal.admin.RemoteStorage;
import io.onefold.server.internal.storage.EmbeddedStorage;
import io.onefold.server.internal.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code --data} option, and the way from it to a store. */
final class DataOption {
    static final Path DEFAULT_FOLDER = Path.of("onefold-data");

    @Option(names = "--data", paramLabel = "DIR", description = "The store's folder (default: ./onefold-data).")
    private List<String> folders = new ArrayList<>();

    Path folder() {
        if (folders.size() > 1) {
            throw new UsageException("a store has one folder in this version; give --data once");
        }
        return folders.isEmpty() ? DEFAULT_FOLDER : Arguments.path(folders.getFirst(), "--data");
    }

    /** Opens a store that exists, or connects to the server that holds it. */
    Storage open() throws IOException {
        try {
            return open(Onefold.builder(folder()).createIfMissing(false));
        } catch (NoSuchStoreException e) {
            throw new NoSuchStoreException(e.getMessage() + "; name one with --data, or make one with put or serve");
        }
    }

    Storage openOrCreate(boolean deltas) throws IOException {
        return open(Onefold.builder(folder()).deltas(deltas));
    }

    /** The store's lock, which ends with its holder, decides whether there is a server. A file would outlive it. */
    private Storage open(OnefoldBuilder builder) throws IOException {
        try {
            return EmbeddedStorage.open(builder);
        } catch (StoreLockedException locked) {
            return RemoteStorage.connect(folder()).orElseThrow(() -> locked);
        }
    }

    /** Refuses a source or target among the store's own files. */
    void requireOutside(Path path) throws IOException {
        Path existing = path.toAbsolutePath();
        while (!Files.exists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        if (Files.exists(folder()) && existing.toRealPath().startsWith(folder().toRealPath())) {
            throw new UsageException(path + " is inside the store's own folder; choose a path outside " + folder());
        }
    }
}

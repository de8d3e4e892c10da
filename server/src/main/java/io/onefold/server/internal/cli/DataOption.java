package io.onefold.server.internal.cli;

import io.onefold.core.NoSuchStoreException;
import io.onefold.core.Onefold;
import io.onefold.core.OnefoldBuilder;
import io.onefold.core.OnefoldException;
import io.onefold.core.StoreLockedException;
import io.onefold.core.WrongKeyException;
import io.onefold.server.internal.admin.RemoteStorage;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.storage.Condition;
import io.onefold.server.internal.storage.EmbeddedStorage;
import io.onefold.server.internal.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that name a store and unlock it, and the way from them to the store. */
final class DataOption {
    static final Path DEFAULT_FOLDER = Path.of("onefold-data");

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "The store's folder (default: ./onefold-data). Repeat it for each folder of a coded store.")
    private List<String> arguments = new ArrayList<>();

    @Mixin
    KeyOption key = new KeyOption();

    @Option(
            names = "--erasure",
            paramLabel = "K+M",
            description = "Code a new store so that any M of its folders, at least K+M, may be lost. It is remembered.")
    @Nullable
    ErasureCode erasure;

    @Mixin
    ConfigOption config = new ConfigOption();

    boolean isGiven() {
        return !arguments.isEmpty();
    }

    DataFolders folders() {
        List<Path> folders = arguments.stream()
                .map(folder -> Arguments.path(folder, "--data"))
                .toList();
        List<Path> places = folders.stream().map(DataOption::place).toList();
        for (int one = 0; one < places.size(); one++) {
            for (int other = 0; other < places.size(); other++) {
                if (one != other && places.get(one).startsWith(places.get(other))) {
                    throw new UsageException("--data " + folders.get(one) + " is the same as " + folders.get(other)
                            + ", or inside it; give separate folders, each once");
                }
            }
        }
        return folders.isEmpty() ? DataFolders.of(DEFAULT_FOLDER) : new DataFolders(folders);
    }

    /** The folders, for a command that makes a store in them if there is none. */
    DataFolders foldersToCreate() {
        DataFolders folders = folders();
        int count = folders.given().size();
        if (folders.present().isEmpty()) {
            if (erasure == null && count > 1) {
                throw new UsageException("a new store in " + count
                        + " folders needs an erasure code, such as --erasure " + (count - 1) + "+1");
            }
            if (erasure != null && erasure.fragments() > count) {
                throw new UsageException("--erasure " + erasure + " needs " + erasure.fragments() + " folders, and got "
                        + count + "; repeat --data for each");
            }
        }
        return folders;
    }

    /** Opens a store that exists, or connects to the server that holds it. No data is written, so no GPU is started. */
    Storage open(Terminal terminal) throws IOException {
        DataFolders folders = folders();
        try {
            return open(terminal, builder(folders).createIfMissing(false).fingerprintDevices(List.of()), folders);
        } catch (NoSuchStoreException e) {
            throw new NoSuchStoreException(e.getMessage() + "; name one with --data, or make one with put or serve");
        }
    }

    Storage openOrCreate(Terminal terminal, boolean deltas, boolean gpu) throws IOException {
        DataFolders folders = foldersToCreate();
        OnefoldBuilder builder = builder(folders).deltas(deltas);
        return open(terminal, gpu ? builder : builder.fingerprintDevices(List.of()), folders);
    }

    OnefoldBuilder builder(DataFolders folders) {
        OnefoldBuilder builder = Onefold.builder(folders.given());
        return erasure == null ? builder : builder.erasure(erasure.data(), erasure.parity());
    }

    /** The store's lock, which ends with its holder, decides whether there is a server. A file would outlive it. */
    private Storage open(Terminal terminal, OnefoldBuilder builder, DataFolders folders) throws IOException {
        if (folders.areANodes()) {
            return connect(
                    terminal,
                    folders,
                    new OnefoldException(
                            folders.present().getFirst()
                                    + " belongs to a node of a cluster, which is not running; start it, and commands will work through it"));
        }
        try {
            return key.unlock(terminal, builder::encryption, () -> EmbeddedStorage.open(builder, folders));
        } catch (StoreLockedException locked) {
            return connect(terminal, folders, locked);
        }
    }

    private Storage connect(Terminal terminal, DataFolders folders, IOException noServer) throws IOException {
        Storage server = RemoteStorage.connect(folders).orElseThrow(() -> noServer);
        try {
            requireAsAsked(terminal, server);
            return server;
        } catch (IOException | RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /** Whoever asks for a code or for encryption must not have the data stored without. */
    private void requireAsAsked(Terminal terminal, Storage server) throws IOException {
        if (erasure == null && !key.isGiven(terminal)) {
            return;
        }
        Condition store = server.condition();
        if (erasure != null && !erasure.toString().equals(store.erasure())) {
            throw new OnefoldException(
                    "the store was made with " + store.erasure() + ", and cannot change to " + erasure);
        }
        if (key.isGiven(terminal) && !store.encrypted()) {
            throw new WrongKeyException(
                    "the store is not encrypted, and only a new store can be: give no key file or passphrase", false);
        }
    }

    /** Refuses a source or target among the store's own files. */
    void requireOutside(Path path) {
        for (Path folder : folders().given()) {
            if (place(path).startsWith(place(folder))) {
                throw new UsageException(path + " is inside the store's own folder; choose a path outside " + folder);
            }
        }
    }

    /** Where a path leads, as far as it exists and can be followed. */
    private static Path place(Path path) {
        Path absolute = path.toAbsolutePath();
        try {
            return absolute.toRealPath();
        } catch (IOException e) {
            Path parent = absolute.getParent();
            return parent == null
                    ? absolute
                    : place(parent).resolve(absolute.getFileName()).normalize();
        }
    }
}

package io.onefold.server.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.objects.Limits;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.server.internal.admin.RemoteStorage;
import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.transfer.FolderUpload;
import io.onefold.server.internal.transfer.SourceSize;
import io.onefold.server.internal.transfer.Tally;
import io.onefold.server.internal.transfer.Uploader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.List;
import java.util.function.LongSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "put",
        header = "Store a file, a folder or standard input.",
        description =
                "%nCreates the store and the bucket if they are missing, and replaces any object that has the same key.%n",
        footer = {
            "%nExamples:",
            "  onefold put db.sqlite backups/monday.sqlite",
            "  onefold put photos backups/photos/",
            "  pg_dump shop | onefold put - backups/shop.sql"
        })
final class PutCommand implements Subcommand {
    @Parameters(index = "0", paramLabel = "FILE|DIR|-", description = "What to store; - is standard input.")
    private String source = "";

    @Parameters(
            index = "1",
            paramLabel = "BUCKET/KEY",
            description = "Where to store it. A folder needs BUCKET/PREFIX/, where a file keeps its own name.")
    private Location destination = Location.NONE;

    @Mixin
    private DataOption data = new DataOption();

    @Mixin
    private DeltasOption deltas = new DeltasOption();

    @Mixin
    private GpuOption gpu = new GpuOption();

    @Mixin
    private JsonOption json = new JsonOption();

    private interface Upload {
        void with(Uploader uploader, Tally tally) throws IOException;
    }

    @Override
    public int run(Terminal terminal) throws IOException {
        String key = Arguments.requireUtf8(destination.key(), "the key");
        requireValidNames(key);
        if (source.equals("-")) {
            return putPipe(terminal, terminal.in(), "standard input");
        }
        Path path = Arguments.path(source, "the source");
        PosixFileAttributes attributes = Files.readAttributes(path, PosixFileAttributes.class);
        if (!Files.isReadable(path)) {
            throw new AccessDeniedException(source);
        }
        if (attributes.isOther()) {
            try (InputStream pipe = new FileInputStream(source)) {
                return putPipe(terminal, pipe, source);
            }
        }
        data.requireOutside(path);
        if (attributes.isRegularFile()) {
            String fileKey = destination.isPrefix() ? key + path.getFileName() : key;
            return put(terminal, attributes::size, (uploader, tally) -> uploader.putFile(path, attributes, fileKey));
        }
        if (!destination.isPrefix()) {
            throw new UsageException(
                    source + " is a folder, so it needs a prefix that ends in a slash: " + destination + "/");
        }
        List<Path> storeFolders = data.folders().given();
        return put(
                terminal,
                terminal.progress().isWanted() ? SourceSize.of(List.of(path), storeFolders) : () -> 0,
                (uploader, tally) -> FolderUpload.run(path, key, storeFolders, uploader, tally));
    }

    /** Before a store is made for them. */
    private void requireValidNames(String key) throws IOException {
        ObjectStore.checkBucketName(destination.bucket());
        if (key.getBytes(UTF_8).length > Limits.MAX_KEY_BYTES) {
            throw new ObjectStoreException(Reason.KEY_TOO_LONG, "a key has at most 1,024 bytes in UTF-8");
        }
    }

    private int putPipe(Terminal terminal, InputStream pipe, String name) throws IOException {
        if (destination.isPrefix()) {
            throw new UsageException(
                    name + " needs a whole key, such as " + destination.bucket() + "/" + destination.key() + "NAME");
        }
        return put(
                terminal,
                () -> 0,
                (uploader, tally) -> uploader.putStream(new PipeInput(pipe, terminal.stop()), name, destination.key()));
    }

    private int put(Terminal terminal, LongSupplier totalBytes, Upload upload) throws IOException {
        Tally tally = new Tally(terminal::say);
        try (Storage storage = data.openOrCreate(terminal, deltas.enabled(), gpu.enabled());
                Progress progress = terminal.progress().ofBytes("storing", tally::movedBytes, totalBytes)) {
            if (!deltas.enabled() && storage instanceof RemoteStorage) {
                terminal.say("--no-deltas is ignored: a server holds this store, and its own setting holds");
            }
            if (!gpu.enabled() && storage instanceof RemoteStorage) {
                terminal.say("--no-gpu is ignored: a server holds this store, and its own setting holds");
            }
            storage.ensureBucket(destination.bucket());
            upload.with(new Uploader(storage, destination.bucket(), tally), tally);
        }
        return ProgressText.report(terminal, json, "stored", tally);
    }
}

package io.onefold.server.internal.cli;

import static java.util.Objects.requireNonNull;

import io.onefold.core.OnefoldException;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.server.internal.storage.Download;
import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.text.Failures;
import io.onefold.server.internal.transfer.Drafts;
import io.onefold.server.internal.transfer.FolderRestore;
import io.onefold.server.internal.transfer.Restorer;
import io.onefold.server.internal.transfer.Tally;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "get",
        abbreviateSynopsis = true,
        sortOptions = false,
        header = "Restore an object, or all objects under a prefix.",
        description = "%nA file gets its name only when it is whole, and then replaces any file of that name.%n",
        footer = {
            "%nExamples:",
            "  onefold get backups/monday.sqlite db.sqlite",
            "  onefold get backups/photos/ restored",
            "  onefold get backups/shop.sql - | psql shop"
        })
final class GetCommand implements Subcommand {
    @Parameters(index = "0", paramLabel = "BUCKET/KEY", description = "The object; or BUCKET/PREFIX/ for a folder.")
    private Location source = Location.NONE;

    @Parameters(index = "1", paramLabel = "FILE|DIR|-", description = "Where to write; - is standard output.")
    private String target = "";

    @Mixin
    private VersionOption version = new VersionOption();

    @Mixin
    private DataOption data = new DataOption();

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    public int run(Terminal terminal) throws IOException {
        if (!version.of(source).isEmpty() && source.isPrefix()) {
            throw new UsageException("--version-id needs one object, and " + source + " is a folder");
        }
        Tally tally = new Tally(terminal::say);
        Drafts drafts = new Drafts();
        terminal.stop().onRaise(drafts::abandon);
        Restorer restorer = new Restorer(drafts, tally);
        if (target.equals("-")) {
            return getToStandardOutput(terminal, restorer);
        }
        Path path = Arguments.path(target, "the target");
        boolean special = isSpecial(path);
        if (!special) {
            data.requireOutside(path);
        }
        try (Storage storage = data.open(terminal);
                DamageWatch watch = new DamageWatch(terminal, storage)) {
            FolderRestore folder = new FolderRestore(
                    storage, source.bucket(), path, data.folders().given(), restorer, tally);
            if (source.isPrefix()) {
                getAll(terminal, folder, tally);
            } else {
                try (Download download = open(storage);
                        Progress progress = new Progress(
                                terminal, "restoring", tally, download.object().sizeBytes())) {
                    if (target.endsWith("/") || Files.isDirectory(path)) {
                        folder.restoreOne(download);
                    } else {
                        getFile(download, path, restorer);
                    }
                }
            }
        }
        // A pipe or device may well be standard output, where a report would spoil the content.
        return special && !json.enabled ? Cli.SUCCESS : Progress.report(terminal, json, "restored", tally);
    }

    private static boolean isSpecial(Path path) {
        return Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path);
    }

    private int getToStandardOutput(Terminal terminal, Restorer restorer) throws IOException {
        if (source.isPrefix()) {
            throw new UsageException(source + " is a folder of objects, so it needs a folder to go to");
        }
        if (json.enabled) {
            throw new UsageException("the object and a --json report cannot share standard output; leave one out");
        }
        try (Storage storage = data.open(terminal);
                DamageWatch watch = new DamageWatch(terminal, storage);
                Download download = open(storage)) {
            restorer.toStream(download, terminal.out());
        }
        return Cli.SUCCESS;
    }

    private void getAll(Terminal terminal, FolderRestore restore, Tally tally) throws IOException {
        try (Progress progress = new Progress(terminal, "restoring", tally, 0)) {
            restore.restoreAll(source.key());
        }
        if (tally.totals().objects() + tally.totals().failed() == 0) {
            if (!source.key().isEmpty()) {
                throw Missing.prefix(source);
            }
            restore.makeRoot();
        }
    }

    /** The user named this file, so a link is followed, and a device or pipe is written to and not replaced. */
    private static void getFile(Download download, Path file, Restorer restorer) throws IOException {
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        if (!Files.isDirectory(folder)) {
            throw new OnefoldException("there is no folder " + folder + "; create it first");
        }
        try {
            if (isSpecial(file)) {
                try (OutputStream sink = Files.newOutputStream(file, StandardOpenOption.WRITE)) {
                    restorer.toStream(download, sink);
                }
            } else {
                restorer.toFile(download, Files.exists(file) ? file.toRealPath() : file);
            }
        } catch (InterruptedIOException e) {
            throw e;
        } catch (IOException e) {
            throw new OnefoldException("not restored: " + file + ": " + Failures.describe(e), e);
        }
    }

    private Download open(Storage storage) throws IOException {
        try {
            return storage.get(source.bucket(), source.key(), version.of(source));
        } catch (ObjectStoreException e) {
            throw e.reason() == Reason.NO_SUCH_KEY
                    ? Missing.object(storage, source, "onefold get " + source + "/ DIR")
                    : e;
        }
    }
}

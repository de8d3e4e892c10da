package io.onefold.server.internal.cli;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Maintenance;
import io.onefold.core.OnefoldException;
import io.onefold.server.internal.storage.Download;
import io.onefold.server.internal.storage.ObjectSource;
import io.onefold.server.internal.text.Failures;
import io.onefold.server.internal.transfer.Drafts;
import io.onefold.server.internal.transfer.FolderRestore;
import io.onefold.server.internal.transfer.Restorer;
import io.onefold.server.internal.transfer.Tally;
import io.onefold.tiering.internal.cloud.Sink;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** Writes an object, or a folder of them, to files or to standard output. */
record Retrieval(Terminal terminal, JsonOption json, Location source, String versionId, String target) {
    /** Where the objects come from. It is opened only once the arguments have passed. */
    interface Origin {
        void use(Sink<ObjectSource> work) throws IOException;

        /** The folders that must not be written to. */
        List<Path> storeFolders();

        void requireOutside(Path path);

        /** Opens the one object, or says well why not. */
        Download open(ObjectSource objects) throws IOException;
    }

    /** Returns the exit code. */
    int run(Origin origin) throws IOException {
        if (!versionId.isEmpty() && source.isPrefix()) {
            throw new UsageException("--version-id needs one object, and " + source + " is a folder");
        }
        Tally tally = new Tally(terminal::say);
        Drafts drafts = new Drafts();
        terminal.stop().onRaise(drafts::abandon);
        Restorer restorer = new Restorer(drafts, tally);
        if (target.equals("-")) {
            return getToStandardOutput(origin, restorer);
        }
        Path path = Arguments.path(target, "the target");
        boolean special = isSpecial(path);
        if (!special) {
            origin.requireOutside(path);
        }
        origin.use(objects -> {
            FolderRestore folder =
                    new FolderRestore(objects, source.bucket(), path, origin.storeFolders(), restorer, tally);
            if (source.isPrefix()) {
                getAll(objects, folder, tally);
                return;
            }
            try (Download download = origin.open(objects);
                    Progress progress =
                            terminal.progress().ofBytes("restoring", tally::movedBytes, download.object()::sizeBytes)) {
                if (target.endsWith("/") || Files.isDirectory(path)) {
                    folder.restoreOne(download);
                } else {
                    getFile(download, path, restorer);
                }
            }
        });
        // A pipe or device may well be standard output, where a report would spoil the content.
        return special && !json.enabled ? Cli.SUCCESS : ProgressText.report(terminal, json, "restored", tally);
    }

    private static boolean isSpecial(Path path) {
        return Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path);
    }

    private int getToStandardOutput(Origin origin, Restorer restorer) throws IOException {
        if (source.isPrefix()) {
            throw new UsageException(source + " is a folder of objects, so it needs a folder to go to");
        }
        if (json.enabled) {
            throw new UsageException("the object and a --json report cannot share standard output; leave one out");
        }
        origin.use(objects -> {
            try (Download download = origin.open(objects)) {
                restorer.toStream(download, terminal.out());
            }
        });
        return Cli.SUCCESS;
    }

    private void getAll(ObjectSource objects, FolderRestore restore, Tally tally) throws IOException {
        LongAdder totalBytes = new LongAdder();
        if (terminal.progress().isWanted()) {
            terminal.progress().accept(Maintenance.Progress.of("counting"));
            objects.forAllObjects(
                    source.bucket(), source.key(), page -> page.forEach(object -> totalBytes.add(object.sizeBytes())));
        }
        try (Progress progress = terminal.progress().ofBytes("restoring", tally::movedBytes, totalBytes::sum)) {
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
}

package io.onefold.server.internal.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** Adds up what a transfer will read, beside it, so that its time can be foretold. */
public final class SourceSize implements FolderWalk.Visitor {
    private long bytes;

    private SourceSize() {}

    /** What it returns gives 0 until the sum is known, and for good if a source is a pipe or cannot be read. */
    public static LongSupplier of(List<Path> sources, List<Path> storeFolders) {
        CompletableFuture<Long> sum = CompletableFuture.supplyAsync(
                () -> new SourceSize().sum(sources, storeFolders),
                task -> Thread.ofPlatform().daemon().start(task));
        return () -> sum.getNow(0L);
    }

    private long sum(List<Path> sources, List<Path> storeFolders) {
        FolderWalk walk = new FolderWalk(storeFolders, this, new Tally(warning -> {}));
        try {
            for (Path source : sources) {
                if (Files.isDirectory(source)) {
                    walk.under(source, "");
                } else if (Files.isRegularFile(source)) {
                    bytes += Files.size(source);
                } else {
                    return 0;
                }
            }
            return bytes;
        } catch (IOException e) {
            return 0;
        }
    }

    @Override
    public void file(Path file, PosixFileAttributes attributes, String key) {
        bytes += attributes.size();
    }

    @Override
    public void marker(Path file, PosixFileAttributes attributes, String key, String content) {
        bytes += content.getBytes(UTF_8).length;
    }

    @Override
    public void failed(SourceException failure) {
        // The transfer meets it too, and reports it.
    }
}

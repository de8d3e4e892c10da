package io.onefold.server.internal.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.Estimator;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.List;

/** Gives an estimator what {@code put} would store, in the same order. It goes on past what it cannot read. */
public final class EstimateFeed implements FolderWalk.Visitor {
    private final Estimator estimator;
    private final FolderWalk walk;
    private final Tally tally;

    /** {@code storeFolder} is left out where a folder contains it. */
    public EstimateFeed(Estimator estimator, Path storeFolder, Tally tally) {
        this.estimator = estimator;
        this.walk = new FolderWalk(List.of(storeFolder), this, tally);
        this.tally = tally;
    }

    /** Takes in a file, a pipe or all that is under a folder. */
    public void add(Path source) throws IOException {
        try {
            if (Files.isDirectory(source)) {
                walk.under(source, "");
            } else {
                count(source, () -> estimator.add(source));
            }
        } catch (SourceException e) {
            failed(e);
        }
    }

    /** Takes in the rest of a stream, which messages call {@code name}. */
    public void addStream(InputStream source, String name) throws IOException {
        count(name, () -> estimator.add(source));
    }

    @Override
    public void file(Path file, PosixFileAttributes attributes, String key) throws IOException {
        count(file, () -> estimator.add(file));
    }

    @Override
    public void marker(Path file, PosixFileAttributes attributes, String key, String content) throws IOException {
        count(file, () -> estimator.add(new ByteArrayInputStream(content.getBytes(UTF_8))));
    }

    @Override
    public void failed(SourceException failure) {
        tally.failed("not counted: " + failure.getMessage());
    }

    private void count(Object source, Lanes.Transfer reading) throws IOException {
        long before = estimator.givenBytes();
        try {
            reading.run();
            tally.done(estimator.givenBytes() - before);
        } catch (InterruptedIOException e) {
            throw e;
        } catch (IOException e) {
            failed(new SourceException(source, e));
        }
    }
}

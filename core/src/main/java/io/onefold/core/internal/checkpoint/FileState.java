package io.onefold.core.internal.checkpoint;

import static java.util.Objects.requireNonNull;

import io.onefold.core.OnefoldException;
import io.onefold.core.internal.checkpoint.State.Span;
import io.onefold.core.internal.device.FileRanges;
import io.onefold.core.internal.device.Replacement;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** State in a file, whose regions follow each other. */
public final class FileState implements State {
    private static final int REGION_BYTES = 1 << 30;

    private record Opened(Path path, FileTime modified) {}

    private final FileChannel file;
    private final @Nullable Opened source;
    private final @Nullable Replacement draft;
    private final List<Integer> sizes;
    private final long[] starts;

    private FileState(FileChannel file, @Nullable Opened source, @Nullable Replacement draft, List<Integer> sizes) {
        this.file = file;
        this.source = source;
        this.draft = draft;
        this.sizes = sizes;
        starts = new long[sizes.size() + 1];
        for (int region = 0; region < sizes.size(); region++) {
            starts[region + 1] = starts[region] + sizes.get(region);
        }
    }

    public static FileState toRead(Path path) throws IOException {
        requirePlain(path);
        Opened source = new Opened(path, Files.getLastModifiedTime(path));
        long size = Files.size(path);
        List<Integer> sizes = LongStream.iterate(0, start -> start < size, start -> start + REGION_BYTES)
                .mapToObj(start -> (int) Math.min(REGION_BYTES, size - start))
                .toList();
        return new FileState(FileChannel.open(path), source, null, sizes);
    }

    public static FileState toWrite(Path path, List<Integer> sizes) throws IOException {
        requirePlain(path);
        String prefix = ".onefold-"
                + Integer.toHexString(String.valueOf(path.getFileName()).hashCode()) + "-";
        Path target = Replacement.behindLinks(path);
        Replacement.deleteDrafts(requireNonNull(target.getParent()), prefix);
        Replacement draft = new Replacement(target, prefix);
        try {
            draft.extendTo(sizes.stream().mapToLong(size -> size).sum());
            return new FileState(draft.channel(), null, draft, sizes);
        } catch (IOException e) {
            draft.close();
            throw e;
        }
    }

    private static void requirePlain(Path path) throws OnefoldException {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new OnefoldException(path + " is not a plain file");
        }
    }

    @Override
    public List<Integer> sizes() {
        return sizes;
    }

    @Override
    public Bytes read(Span span) throws IOException {
        Bytes bytes = Bytes.of(new byte[span.length()]);
        FileRanges.read(file, bytes.buffer(), starts[span.region()] + span.offset());
        return bytes;
    }

    @Override
    public void write(Span span, Bytes bytes) throws IOException {
        if (!bytes.isAllZero()) {
            FileRanges.write(file, bytes.buffer(), starts[span.region()] + span.offset());
        }
    }

    @Override
    public void requireUnchanged() throws IOException {
        if (source != null
                && (file.size() != starts[sizes.size()]
                        || !Files.getLastModifiedTime(source.path).equals(source.modified))) {
            throw new OnefoldException(
                    source.path + " changed during the dump; it must stay as it is until that returns");
        }
    }

    @Override
    public List<ByteBuffer> finish() throws IOException {
        requireNonNull(draft).commit();
        return List.of();
    }

    @Override
    public void close() throws IOException {
        (draft == null ? file : draft).close();
    }
}

package io.onefold.core.internal.parity;

import io.onefold.core.CorruptDataException;
import io.onefold.core.ForeignFileException;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.device.Closer;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a map, each page from any copy in which it is whole. */
final class MapCopies {
    static final int STORED_PAGE_BYTES = 4096;
    static final int PAGE_BYTES = STORED_PAGE_BYTES - Pages.CHECKSUM_BYTES;
    /** The file's header, the offset of the table, and the length of the map without its checksums. */
    static final int HEAD_BYTES = FileHeader.BYTES + 2 * Long.BYTES;

    private record Head(Id set, long tableOffset, long length) {}

    private final Path folder;
    private final List<ReadFile> copies;
    private final Head head;

    private MapCopies(Path folder, List<ReadFile> copies, Head head) {
        this.folder = folder;
        this.copies = copies;
        this.head = head;
    }

    /** The paths are those of all the copies that there could be. */
    static MapCopies open(Path folder, List<Path> paths, Closer closer) throws IOException {
        List<ReadFile> copies = new ArrayList<>();
        Head found = null;
        for (Path path : paths) {
            copies.add(closer.add(ReadFile.open(path)));
            Head head = headOf(copies.getLast(), path);
            if (found != null && head != null && !head.equals(found)) {
                throw new ForeignFileException(
                        path + " belongs to another parity set than the maps before it: move out whichever is wrong");
            }
            found = found == null ? head : found;
        }
        if (found == null) {
            throw copies.stream().anyMatch(ReadFile::exists)
                    ? unreadable(folder, 0)
                    : new OnefoldException("there is no parity set in " + folder + ", or all its maps are gone");
        }
        return new MapCopies(folder, copies, found);
    }

    private static @Nullable Head headOf(ReadFile copy, Path path) throws IOException {
        Bytes start = copy.read(0, HEAD_BYTES);
        if (start == null) {
            return null;
        }
        try {
            Id set = FileHeader.decode(start, path.toString()).store();
            ByteSource source = new ByteSource(start.slice(FileHeader.BYTES, 2 * Long.BYTES));
            Head head = new Head(set, source.fixed(Long.BYTES), source.fixed(Long.BYTES));
            return head.length >= HEAD_BYTES && pageIn(copy, head, 0) != null ? head : null;
        } catch (CorruptDataException e) {
            return null;
        }
    }

    private static @Nullable Bytes pageIn(ReadFile copy, Head head, long number) throws IOException {
        int length = (int) Math.min(PAGE_BYTES, head.length - number * PAGE_BYTES);
        return Pages.open(copy.read(number * STORED_PAGE_BYTES, length + Pages.CHECKSUM_BYTES), head.set, 0, number);
    }

    private static CorruptDataException unreadable(Path folder, long page) {
        return new CorruptDataException("every map in " + folder + " is damaged at byte " + page * STORED_PAGE_BYTES
                + ", so the set cannot be used; bring back any copy of a map that is whole there");
    }

    Id set() {
        return head.set;
    }

    long pages() {
        return Math.ceilDiv(head.length, PAGE_BYTES);
    }

    long storedBytes() {
        return head.length + pages() * Pages.CHECKSUM_BYTES;
    }

    ReadFile copy(int index) {
        return copies.get(index);
    }

    boolean isWhole(int copy, long page) throws IOException {
        return pageIn(copies.get(copy), head, page) != null;
    }

    Bytes page(long number) throws IOException {
        for (ReadFile copy : copies) {
            Bytes page = pageIn(copy, head, number);
            if (page != null) {
                return page;
            }
        }
        throw unreadable(folder, number);
    }

    Contents contents() throws IOException {
        return Contents.decode(new Cursor(head.tableOffset).next(Math.toIntExact(head.length - head.tableOffset)));
    }

    Cursor at(long offset) {
        return new Cursor(offset);
    }

    /** Reads on from an offset. */
    final class Cursor {
        private long offset;
        private ByteBuffer rest = ByteBuffer.allocate(0);

        private Cursor(long offset) {
            this.offset = offset;
        }

        ByteSource next(int count) throws IOException {
            if (count > head.length - offset) {
                throw new CorruptDataException("the map in " + folder + " ends too early");
            }
            byte[] bytes = new byte[count];
            for (int done = 0; done < count; ) {
                if (!rest.hasRemaining()) {
                    rest = page(offset / PAGE_BYTES).buffer().slice().position((int) (offset % PAGE_BYTES));
                }
                int part = Math.min(count - done, rest.remaining());
                rest.get(bytes, done, part);
                done += part;
                offset += part;
            }
            return new ByteSource(Bytes.of(bytes));
        }
    }
}

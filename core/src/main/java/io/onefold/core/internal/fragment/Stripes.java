package io.onefold.core.internal.fragment;

import static java.util.Objects.requireNonNull;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.erasure.ReedSolomon;
import io.onefold.core.internal.folders.Folder;
import io.onefold.core.internal.format.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a pack's bytes from the fragments that hold them, and decodes around a cell that is lost or damaged. */
final class Stripes {
    private final Shape shape;
    private final String name;
    private final Map<Integer, Folder> holders;

    /** {@code name} is the fragments' file name, and {@code holders} says where each is, by its index. */
    Stripes(Shape shape, String name, Map<Integer, Folder> holders) {
        this.shape = shape;
        this.name = name;
        this.holders = holders;
    }

    /** Reads only the data fragments that the range lies in, each once. Null if one of those cells is lost or damaged. */
    @Nullable
    Bytes readDirectly(long position, int length) throws IOException {
        List<Piece> pieces = Piece.of(shape, position, length, name);
        byte[] result = null;
        for (List<Piece> run :
                pieces.stream().collect(Collectors.groupingBy(Piece::index)).values()) {
            long start = shape.cellPosition(run.getFirst().stripe());
            Bytes stored = tryRead(run.getFirst().index(), start, (int)
                    (shape.cellEnd(run.getLast().stripe()) - start));
            if (stored == null) {
                return null;
            }
            // A long range of one fragment closes up over its checksums, which spares a second array.
            if (run.size() == pieces.size() && length > stored.length() / 2) {
                return closeUp(run, stored);
            }
            result = result != null ? result : new byte[length];
            if (!gather(run, stored, result, 0)) {
                return null;
            }
        }
        return result == null ? Bytes.EMPTY : Bytes.of(result);
    }

    private @Nullable Bytes closeUp(List<Piece> run, Bytes stored) {
        int start = stored.offset() + run.getFirst().inCell();
        int length = run.getLast().inResult() + run.getLast().length();
        return gather(run, stored, stored.array(), start) ? new Bytes(stored.array(), start, length) : null;
    }

    /** Copies the pieces out of one fragment's cells, and returns whether those are sound. */
    private boolean gather(List<Piece> run, Bytes stored, byte[] result, int resultStart) {
        long start = shape.cellPosition(run.getFirst().stripe());
        for (Piece piece : run) {
            int at = (int) (shape.cellPosition(piece.stripe()) - start);
            Bytes cell = shape.checkedCell(piece.index(), piece.stripe(), stored.slice(at, stored.length() - at));
            if (cell == null) {
                return false;
            }
            System.arraycopy(
                    cell.array(),
                    cell.offset() + piece.inCell(),
                    result,
                    resultStart + piece.inResult(),
                    piece.length());
        }
        return true;
    }

    Bytes readDecoding(long position, int length) throws IOException {
        byte[] result = new byte[length];
        for (List<Piece> row : Piece.of(shape, position, length, name).stream()
                .collect(Collectors.groupingBy(Piece::stripe))
                .values()) {
            int stripe = row.getFirst().stripe();
            byte[] @Nullable [] cells = new byte[shape.code().fragments()][];
            int found = 0;
            for (int index = 0; index < cells.length && found < shape.code().data(); index++) {
                cells[index] = cell(index, stripe);
                found += cells[index] == null ? 0 : 1;
            }
            requireEnough(found, stripe);
            coder().reconstructData(cells, shape.cellLength(stripe));
            for (Piece piece : row) {
                System.arraycopy(
                        requireNonNull(cells[piece.index()]), piece.inCell(), result, piece.inResult(), piece.length());
            }
        }
        return Bytes.of(result);
    }

    /** All of a stripe's cells, with null for each that is lost or damaged. */
    byte[] @Nullable [] cellsOf(int stripe) throws IOException {
        byte[] @Nullable [] cells = new byte[shape.code().fragments()][];
        for (int index = 0; index < cells.length; index++) {
            cells[index] = cell(index, stripe);
        }
        return cells;
    }

    /** All of a stripe's cells, the lost ones rebuilt. */
    byte[] @Nullable [] rebuilt(int stripe) throws IOException {
        byte[] @Nullable [] cells = cellsOf(stripe);
        requireEnough((int) Arrays.stream(cells).filter(Objects::nonNull).count(), stripe);
        coder().reconstruct(cells, shape.cellLength(stripe));
        return cells;
    }

    private ReedSolomon coder() {
        return new ReedSolomon(shape.code().data(), shape.code().parity());
    }

    private void requireEnough(int found, int stripe) throws CorruptDataException {
        if (found < shape.code().data()) {
            String where = holders.size() == 1
                    ? holders.values().iterator().next().device().describe(name)
                    : name;
            throw new CorruptDataException(where + " is damaged or missing at byte " + shape.cellPosition(stripe)
                    + (shape.code().parity() == 0
                            ? ""
                            : " in more than " + shape.code().parity() + " of its fragments"));
        }
    }

    private byte @Nullable [] cell(int index, int stripe) throws IOException {
        byte[] cell = cellInImageAt(0, index, stripe);
        return cell == null && shape.isDoubled() ? cellInImageAt(shape.fragmentBytes(), index, stripe) : cell;
    }

    private byte @Nullable [] cellInImageAt(long start, int index, int stripe) throws IOException {
        Bytes stored =
                tryRead(index, start + shape.cellPosition(stripe), shape.cellLength(stripe) + Shape.CHECKSUM_BYTES);
        Bytes cell = stored == null ? null : shape.checkedCell(index, stripe, stored);
        return cell == null ? null : cell.toArray();
    }

    private @Nullable Bytes tryRead(int index, long position, int length) throws IOException {
        Folder holder = holders.get(index);
        try {
            return holder == null ? null : holder.device().read(name, position, length);
        } catch (NoSuchFileException | EOFException e) {
            return null;
        } catch (IOException e) {
            // With nothing to decode from, the system's own words say most, and a passing fault is not taken for
            // damage.
            if (Device.isOwnFault(e) || (shape.code().parity() == 0 && e instanceof FileSystemException)) {
                throw e;
            }
            return null;
        }
    }
}

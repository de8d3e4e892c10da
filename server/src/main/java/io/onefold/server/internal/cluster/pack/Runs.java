package io.onefold.server.internal.cluster.pack;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.erasure.ReedSolomon;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.fragment.Shape;
import io.onefold.core.internal.pack.PackSource;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.rpc.Wire;
import io.onefold.server.internal.cluster.survey.Survey;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;

/** Gives stretches of a pack's fragments as they lie in their files: cells, each with its checksum. */
public interface Runs {
    /** Appends the stripes from {@code first} up to {@code end} to the sink of each fragment that has one. */
    void append(int first, int end, Map<Integer, ByteSink> byIndex) throws IOException;

    /** Codes them from the pack's bytes. */
    static Runs coding(PackSource source, Shape shape) {
        Erasure code = shape.code();
        ReedSolomon coder = new ReedSolomon(code.data(), code.data() == 1 ? 0 : code.parity());
        byte[][] cells = new byte[code.data() == 1 ? 1 : code.fragments()][shape.cellLength(0) + Shape.CHECKSUM_BYTES];
        return (first, end, byIndex) -> {
            long start = (long) first * shape.stripeBytes();
            Bytes all = source.read(start, (int) (Math.min(shape.length(), (long) end * shape.stripeBytes()) - start));
            for (int stripe = first; stripe < end; stripe++) {
                int cellLength = shape.cellLength(stripe);
                for (int index = 0; index < code.data(); index++) {
                    int from = Math.min(all.length(), (stripe - first) * shape.stripeBytes() + index * cellLength);
                    int count = Math.min(cellLength, all.length() - from);
                    System.arraycopy(all.array(), all.offset() + from, cells[index], 0, count);
                    Arrays.fill(cells[index], count, cellLength, (byte) 0);
                }
                coder.encode(cells, cellLength);
                for (Map.Entry<Integer, ByteSink> fragment : byIndex.entrySet()) {
                    int index = fragment.getKey();
                    fragment.getValue().bytes(shape.withChecksum(index, stripe, cells[index % cells.length]));
                }
            }
        };
    }

    /** Takes them from the one site that has them. With {@code checked}, a wrong cell is a {@link CorruptDataException}. */
    static Runs copying(Rpc rpc, Survey.Held held, Shape shape, boolean checked) {
        int index = held.fragment().index();
        return (first, end, byIndex) -> {
            long start = shape.cellPosition(first);
            Bytes run = Wire.rest(rpc.await(
                    Cells.fetch(rpc, rpc.control().layout(), held.site(), held.fragment(), shape, first, end - 1)));
            for (int stripe = first; checked && stripe < end; stripe++) {
                int at = (int) (shape.cellPosition(stripe) - start);
                if (shape.checkedCell(index, stripe, run.slice(at, run.length() - at)) == null) {
                    throw new CorruptDataException("fragment " + index + " of pack " + shape.pack() + " on "
                            + rpc.control().layout().nameOf(held.site().node()) + " is damaged at byte "
                            + shape.cellPosition(stripe));
                }
            }
            byIndex.values().forEach(sink -> sink.bytes(run));
        };
    }
}

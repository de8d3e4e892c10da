package io.onefold.server.internal.cluster.pack;

import static java.util.Objects.requireNonNull;

import io.onefold.core.internal.erasure.ReedSolomon;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.fragment.Piece;
import io.onefold.core.internal.fragment.Shape;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.rpc.Op;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.shelf.Form;
import io.onefold.server.internal.cluster.shelf.Fragment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The cells of some stripes of a pack, as they arrive from its fragments. One thread uses it. */
final class Cells {
    private record Asked(int index, int firstStripe, int lastStripe, Rpc.Call call) {}

    private final Rpc rpc;
    private final Layout layout;
    private final Shape shape;
    private final Form form;
    private final List<Asked> open = new ArrayList<>();
    private final Map<Integer, Map<Integer, Bytes>> byStripe = new HashMap<>();
    private boolean metDamage;
    private boolean metSilence;

    Cells(Rpc rpc, Layout layout, Shape shape, Form form) {
        this.rpc = rpc;
        this.layout = layout;
        this.shape = shape;
        this.form = form;
    }

    void ask(Site site, int index, int firstStripe, int lastStripe) {
        Fragment fragment = new Fragment(shape.pack(), index, form, true);
        open.add(new Asked(
                index, firstStripe, lastStripe, fetch(rpc, layout, site, fragment, shape, firstStripe, lastStripe)));
    }

    /** The reply is those stripes' cells as they lie in the fragment's file. */
    static Rpc.Call fetch(
            Rpc rpc, Layout layout, Site site, Fragment fragment, Shape shape, int firstStripe, int lastStripe) {
        long start = shape.cellPosition(firstStripe);
        ByteSink body = fragment.writeTo(new ByteSink().id(site.disk()))
                .varint(start)
                .varint(shape.cellEnd(lastStripe) - start);
        return rpc.send(layout, site.node(), Op.READ_FRAGMENT, body);
    }

    List<Rpc.Call> calls() {
        return open.stream().map(Asked::call).toList();
    }

    /** Takes in the answers that have come. */
    void gather() {
        for (Asked asked : open.stream().filter(each -> each.call.isDone()).toList()) {
            open.remove(asked);
            asked.call.answer().ifPresent(run -> take(asked, run));
            metDamage |= asked.call.foundDamage();
            metSilence |= asked.call.answer().isEmpty() && !asked.call.foundDamage();
        }
    }

    private void take(Asked asked, Bytes run) {
        for (int stripe = asked.firstStripe; stripe <= asked.lastStripe; stripe++) {
            int at = (int) (shape.cellPosition(stripe) - shape.cellPosition(asked.firstStripe));
            Bytes cell = shape.checkedCell(asked.index, stripe, run.slice(at, run.length() - at));
            if (cell == null) {
                metDamage = true;
            } else {
                // With K = 1, every fragment has the same cells.
                stripe(stripe).put(shape.code().data() == 1 ? 0 : asked.index, cell);
            }
        }
    }

    private Map<Integer, Bytes> stripe(int number) {
        return byStripe.computeIfAbsent(number, unused -> new HashMap<>());
    }

    /** Whether a cell was wrong, or a site could not read one. */
    boolean metDamage() {
        return metDamage;
    }

    /** Whether a site that was asked gave no verdict. */
    boolean metSilence() {
        return metSilence || !open.isEmpty();
    }

    boolean canGive(List<Piece> pieces) {
        return pieces.stream()
                .allMatch(piece -> stripe(piece.stripe()).containsKey(piece.index())
                        || stripe(piece.stripe()).size() >= shape.code().data());
    }

    Bytes give(List<Piece> pieces, int length) {
        byte[] result = new byte[length];
        for (Piece piece : pieces) {
            if (!stripe(piece.stripe()).containsKey(piece.index())) {
                decode(piece.stripe());
            }
            Bytes cell = requireNonNull(stripe(piece.stripe()).get(piece.index()));
            System.arraycopy(cell.array(), cell.offset() + piece.inCell(), result, piece.inResult(), piece.length());
        }
        return Bytes.of(result);
    }

    private void decode(int number) {
        byte[] @Nullable [] cells = new byte[shape.code().fragments()][];
        stripe(number).forEach((index, cell) -> cells[index] = cell.toArray());
        new ReedSolomon(shape.code().data(), shape.code().parity()).reconstructData(cells, shape.cellLength(number));
        for (int index = 0; index < shape.code().data(); index++) {
            stripe(number).put(index, Bytes.of(requireNonNull(cells[index])));
        }
    }
}

package io.onefold.server.internal.cluster.pack;

import io.onefold.core.CorruptDataException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.fragment.Piece;
import io.onefold.core.internal.fragment.Shape;
import io.onefold.core.internal.pack.PackSource;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.rpc.Hopeless;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.shelf.Described;
import io.onefold.server.internal.cluster.shelf.Form;
import io.onefold.server.internal.cluster.survey.Survey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A pack's bytes, read from the fragments that hold them, or decoded from any others if those are slow, down or damaged. */
public final class RemotePack implements PackSource {
    private final PackReader reader;
    private final Id id;
    private final long length;
    private volatile Survey survey;

    /** The end of the pack, which holds its table, and of a small one everything. */
    private volatile Bytes tail = Bytes.EMPTY;

    RemotePack(PackReader reader, Id id, Survey survey) {
        this.reader = reader;
        this.id = id;
        this.survey = survey;
        length = survey.forms().getFirst().length();
    }

    @Override
    public Id id() {
        return id;
    }

    @Override
    public String name() {
        return "pack " + id;
    }

    @Override
    public long size() {
        return length;
    }

    /** Fetches the last bytes in one go, for the small reads that follow. */
    void keepTail(int bytes) throws IOException {
        int count = (int) Math.min(bytes, length);
        try {
            tail = read(length - count, count);
        } catch (CorruptDataException expected) {
            // The damage may spare what is needed.
        }
    }

    @Override
    public Bytes read(long position, int count) throws IOException {
        long inTail = position - (length - tail.length());
        if (inTail >= 0 && position + count <= length) {
            return tail.slice((int) inTail, count);
        }
        Rpc rpc = reader.rpc();
        try {
            return readUnder(rpc.control().layout(), position, count);
        } catch (CorruptDataException | StoreUnavailableException first) {
            // The pack may have moved, or a node have come back, since it was surveyed.
            return rpc.retrying(layout -> {
                survey = reader.surveyor().certain(id);
                return readUnder(layout, position, count);
            });
        }
    }

    private Bytes readUnder(Layout layout, long position, int count) throws IOException {
        Survey known = survey;
        boolean metSilence = false;
        for (Described described : known.forms()) {
            Shape shape = described.shapeIn(known.code());
            Form form = described.fragment().form();
            List<Piece> pieces = Piece.of(shape, position, count, name());
            List<Survey.Held> holders = known.held().stream()
                    .filter(held -> held.fragment().form() == form && layout.isUp(held.site()))
                    .sorted(Comparator.comparing(held ->
                            !held.site().node().equals(reader.rpc().control().self())))
                    .toList();
            Cells cells = new Cells(reader.rpc(), layout, shape, form);
            if (!fetchDirectly(cells, holders, shape, pieces)) {
                fetchAny(cells, holders, pieces);
            }
            if (cells.canGive(pieces)) {
                if (cells.metDamage()) {
                    reader.suspect(id);
                }
                return cells.give(pieces, count);
            }
            metSilence |= cells.metSilence();
        }
        if (metSilence) {
            throw new StoreUnavailableException("nodes that hold " + name() + " do not answer");
        }
        if (mayBeMendedByTheAbsent(known, layout.lostIn(layout.groupOf(id)))) {
            throw Hopeless.because("too many of the nodes that hold " + name() + " are down");
        }
        throw new CorruptDataException(name() + " is missing, or damaged in too many fragments at byte " + position);
    }

    /** The remnants of a pack that even the nodes which are down could not complete are only debris. */
    private static boolean mayBeMendedByTheAbsent(Survey survey, int lost) {
        int awaited = survey.unheard() - lost;
        return awaited > 0
                && !isGone(survey)
                && (!survey.has(Form.CODED)
                        || survey.held().size() + awaited >= survey.code().data());
    }

    /** Whether it has surely been moved or collected: had it not, some of the sites that answered would have it. */
    static boolean isGone(Survey survey) {
        return survey.held().isEmpty() && survey.unheard() <= survey.code().parity();
    }

    private boolean fetchDirectly(Cells cells, List<Survey.Held> holders, Shape shape, List<Piece> pieces)
            throws IOException {
        Map<Survey.Held, List<Piece>> runs = new LinkedHashMap<>();
        for (Piece piece : pieces) {
            Optional<Survey.Held> holder = holders.stream()
                    .filter(held -> shape.code().data() == 1 || held.fragment().index() == piece.index())
                    .filter(held -> !reader.rpc().isSlow(held.site().node()))
                    .findFirst();
            if (holder.isEmpty()) {
                return false;
            }
            runs.computeIfAbsent(holder.get(), unused -> new ArrayList<>()).add(piece);
        }
        runs.forEach((held, run) -> cells.ask(
                held.site(),
                held.fragment().index(),
                run.getFirst().stripe(),
                run.getLast().stripe()));
        reader.rpc().awaitBriefly(cells.calls());
        cells.gather();
        return cells.canGive(pieces);
    }

    private void fetchAny(Cells cells, List<Survey.Held> holders, List<Piece> pieces) throws IOException {
        holders.forEach(held -> cells.ask(
                held.site(),
                held.fragment().index(),
                pieces.getFirst().stripe(),
                pieces.getLast().stripe()));
        reader.rpc().awaitEnough(cells.calls(), () -> {
            cells.gather();
            return cells.canGive(pieces);
        });
    }
}

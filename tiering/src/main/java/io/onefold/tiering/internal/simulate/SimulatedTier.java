package io.onefold.tiering.internal.simulate;

import static java.util.Objects.requireNonNull;

import io.onefold.tiering.internal.cost.ClassPolicy;
import io.onefold.tiering.internal.cost.Need;
import io.onefold.tiering.internal.cost.RewritePolicy;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The containers of one tier. It asks the policies what the batch jobs ask them, and tells the biller what it did. */
final class SimulatedTier {
    private final Setup setup;
    private final int blockBytes;
    private final Need[] needs;
    private final Biller biller;
    private final Shelf hot;
    private final Shelf cold;
    private List<Container> containers = new ArrayList<>();
    private boolean compacted;

    private static final class Container {
        final boolean cold;
        final int day;
        final List<Copy> live = new ArrayList<>();
        long bytes;

        Container(boolean cold, int day) {
            this.cold = cold;
            this.day = day;
        }
    }

    private record Copy(Piece piece, Container container, long offset) {}

    /** One class's copies by piece, and the container that it is filling. */
    private static final class Shelf {
        final @Nullable Copy[] copies;

        @Nullable
        Container open;

        Shelf(int pieces) {
            copies = new Copy[pieces];
        }
    }

    /** The caller keeps {@code needs} up to date, by piece. */
    SimulatedTier(Setup setup, int blockBytes, Need[] needs) {
        this.setup = setup;
        this.blockBytes = blockBytes;
        this.needs = needs;
        biller = new Biller(setup.prices());
        hot = new Shelf(needs.length);
        cold = new Shelf(needs.length);
    }

    /** BatchDedup, over one backup of each set. */
    void push(List<List<Piece>> files, int today) {
        ClassPolicy policy = setup.on(today, compacted).placement();
        for (List<Piece> file : files) {
            for (Piece piece : file) {
                if (hot.copies[piece.id()] != null) {
                    continue;
                }
                if (cold.copies[piece.id()] == null) {
                    write(piece, policy.wantsCold(blockBytes, needs[piece.id()]), today);
                } else if (policy.wantsHotCopy(blockBytes, needs[piece.id()])) {
                    write(piece, false, today);
                }
            }
        }
        seal();
    }

    /** BatchGC. */
    void collect(int today) {
        RewritePolicy policy = setup.on(today, compacted);
        List<Container> judged = containers;
        judged.forEach(container -> container.live.removeIf(copy -> dropIfDead(copy, policy.placement())));
        containers = new ArrayList<>();
        for (Container container : judged) {
            List<RewritePolicy.Live> live = new ArrayList<>(container.live.size());
            container.live.forEach(copy -> live.add(live(copy.piece)));
            if (live.isEmpty()) {
                delete(container, today);
            } else if (policy.judge(container.cold, container.bytes, container.day, live)
                    .rewrites()) {
                rewrite(container, policy, today);
            } else {
                containers.add(container);
            }
        }
        seal();
        compacted = policy.compacts();
    }

    /** Reads a file from hot copies where there are any, with one request for each range of a container. */
    void restore(List<Piece> file, double times) {
        Container container = null;
        long end = 0;
        for (Piece piece : file) {
            Copy hotCopy = hot.copies[piece.id()];
            Copy copy = hotCopy != null ? hotCopy : requireNonNull(cold.copies[piece.id()]);
            boolean continues = copy.container.equals(container) && copy.offset == end;
            biller.download(copy.container.cold, continues ? 0 : times, bytes(piece) * times, true);
            container = copy.container;
            end = copy.offset + bytes(piece);
        }
    }

    /** Deletes everything, so that the bill includes the minimum durations that are still owed. */
    Bill close(int today) {
        containers.forEach(container -> delete(container, today));
        containers.clear();
        return biller.bill();
    }

    private boolean dropIfDead(Copy copy, ClassPolicy policy) {
        int id = copy.piece.id();
        boolean isCold = copy.container.cold;
        boolean dead = needs[id].references() == 0
                || (shelf(!isCold).copies[id] != null && policy.keepsCold(blockBytes, needs[id]) != isCold);
        if (dead) {
            shelf(isCold).copies[id] = null;
        }
        return dead;
    }

    private void rewrite(Container container, RewritePolicy policy, int today) {
        biller.download(container.cold, 1, (double) container.bytes, setup.paysEgress());
        for (Copy copy : container.live) {
            shelf(container.cold).copies[copy.piece.id()] = null;
            write(copy.piece, policy.goesCold(live(copy.piece)), today);
        }
        delete(container, today);
    }

    private void write(Piece piece, boolean isCold, int today) {
        Shelf shelf = shelf(isCold);
        Container container = shelf.open;
        if (container == null || container.bytes + bytes(piece) / 2 > ClassPolicy.CONTAINER_BYTES) {
            container = new Container(isCold, today);
            containers.add(container);
            shelf.open = container;
        }
        Copy copy = new Copy(piece, container, container.bytes);
        container.live.add(copy);
        container.bytes += bytes(piece);
        shelf.copies[piece.id()] = copy;
    }

    private void seal() {
        hot.open = null;
        cold.open = null;
    }

    private void delete(Container container, int today) {
        biller.object(container.cold, container.bytes, today - container.day);
    }

    private RewritePolicy.Live live(Piece piece) {
        return new RewritePolicy.Live(blockBytes, needs[piece.id()], RewritePolicy.Freedom.ANY, piece.blocks());
    }

    private Shelf shelf(boolean isCold) {
        return isCold ? cold : hot;
    }

    private long bytes(Piece piece) {
        return (long) piece.blocks() * blockBytes;
    }
}

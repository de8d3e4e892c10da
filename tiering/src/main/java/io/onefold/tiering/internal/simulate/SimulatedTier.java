package io.onefold.tiering.internal.simulate;

import static java.util.Objects.requireNonNull;

import io.onefold.tiering.internal.cost.Census;
import io.onefold.tiering.internal.cost.ClassPolicy;
import io.onefold.tiering.internal.cost.Experience;
import io.onefold.tiering.internal.cost.Need;
import io.onefold.tiering.internal.cost.RewritePolicy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** The containers of one tier. It asks the policies what the batch jobs ask them, and tells the biller what it did. */
final class SimulatedTier {
    private final Setup setup;
    private final int blockBytes;
    private final Need[] needs;
    private final Need[] indexed;
    private final Biller biller;
    private final Shelf hot;
    private final Shelf cold;
    private List<Container> containers = new ArrayList<>();
    private Experience experience = Experience.NONE;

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

    private record Copy(Piece piece, Container container, long offset) {
        boolean startsAt(Container other, long otherOffset) {
            return container.equals(other) && offset == otherOffset;
        }
    }

    /** One class's copies by piece, and the container that it is filling. */
    private static final class Shelf {
        final @Nullable Copy[] copies;

        @Nullable
        Container open;

        Shelf(int pieces) {
            copies = new Copy[pieces];
        }
    }

    /** The caller keeps {@code needs} up to date, by piece, and in {@code indexed} what they were when a collection began. */
    SimulatedTier(Setup setup, int blockBytes, Need[] needs, Need[] indexed) {
        this.setup = setup;
        this.blockBytes = blockBytes;
        this.needs = needs;
        this.indexed = indexed;
        biller = new Biller(setup.prices());
        hot = new Shelf(needs.length);
        cold = new Shelf(needs.length);
    }

    /** BatchDedup, over one backup of each set. */
    void push(List<List<Piece>> files, int today) {
        ClassPolicy policy = setup.on(today, experience).placement();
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

    /** BatchGC, in a tier that has these files. */
    void collect(List<List<Piece>> files, int today) {
        RewritePolicy policy = setup.on(today, experience).inForce();
        Census census = new Census(experience);
        for (List<Piece> file : files) {
            census.addLayout(file.stream().mapToLong(Piece::blocks).sum(), forEachRun(file, (container, bytes) -> {}));
        }
        List<Container> judged = containers;
        judged.forEach(container -> container.live.removeIf(copy -> dropIfDead(copy, policy.placement())));
        containers = new ArrayList<>();
        for (Container container : judged) {
            List<RewritePolicy.Live> live = new ArrayList<>(container.live.size());
            container.live.forEach(copy -> live.add(live(copy.piece)));
            boolean stays = !live.isEmpty()
                    && !policy.judge(container.cold, container.bytes, container.day, live)
                            .rewrites();
            census.addContainer(
                    container.cold,
                    container.day,
                    container.bytes,
                    RewritePolicy.Live.bytesOf(live),
                    RewritePolicy.Live.referencedBytesOf(live),
                    stays);
            if (stays) {
                containers.add(container);
            } else if (live.isEmpty()) {
                delete(container, today);
            } else {
                rewrite(container, policy, today);
            }
        }
        seal();
        experience = policy.experienceAfter(census);
    }

    /** Asks as the real reader does: for each container's table, and for each run in ranges of limited size. */
    void restore(List<Piece> file, double times) {
        Set<Container> opened = new HashSet<>();
        forEachRun(file, (container, bytes) -> {
            long requests = Math.ceilDiv(bytes, ClassPolicy.RANGE_BYTES) + (opened.add(container) ? 1 : 0);
            biller.download(container.cold, (double) requests * times, (double) bytes * times, true);
        });
    }

    /** Hands over each run of blocks that are neighbours in a file and in a container, by its size, and counts them. */
    private int forEachRun(List<Piece> file, ObjLongConsumer<Container> runs) {
        int count = 0;
        for (int next = 0; next < file.size(); count++) {
            Copy first = copyToRead(file.get(next));
            long end = first.offset;
            while (next < file.size() && copyToRead(file.get(next)).startsAt(first.container, end)) {
                end += bytes(file.get(next++));
            }
            runs.accept(first.container, end - first.offset);
        }
        return count;
    }

    private Copy copyToRead(Piece piece) {
        Copy hotCopy = hot.copies[piece.id()];
        return hotCopy != null ? hotCopy : requireNonNull(cold.copies[piece.id()]);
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
            write(copy.piece, policy.goesCold(live(copy.piece), container.cold, container.day), today);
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
        Need need = needs[piece.id()];
        boolean fades = need.references() < indexed[piece.id()].references();
        return new RewritePolicy.Live(
                blockBytes, need, fades ? RewritePolicy.Freedom.FADING : RewritePolicy.Freedom.ANY, piece.blocks());
    }

    private Shelf shelf(boolean isCold) {
        return isCold ? cold : hot;
    }

    private long bytes(Piece piece) {
        return (long) piece.blocks() * blockBytes;
    }
}

package io.onefold.tiering.internal.dedup;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Address;
import io.onefold.tiering.internal.flow.Channel;
import io.onefold.tiering.internal.flow.Flow;
import io.onefold.tiering.internal.flow.Part;
import io.onefold.tiering.internal.format.BatchPlan;
import io.onefold.tiering.internal.format.Coding;
import io.onefold.tiering.internal.format.ContainerRow;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Index;
import io.onefold.tiering.internal.format.IndexPiece;
import io.onefold.tiering.internal.format.IndexReader;
import io.onefold.tiering.internal.format.Indexed;
import io.onefold.tiering.internal.format.Offer;
import io.onefold.tiering.internal.format.Order;
import io.onefold.tiering.internal.format.Outline;
import io.onefold.tiering.internal.format.ProcessedPage;
import io.onefold.tiering.internal.format.Shipment;
import io.onefold.tiering.internal.format.Slot;
import io.onefold.tiering.internal.format.UnprocessedPage;
import java.io.IOException;
import java.io.Serializable;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The paper's first three steps, as functions over partitions. A partition is a page of recipes, or a bucket of addresses.
 * They change nothing that the manifest names.
 *
 * @param pages the names of the unprocessed pages, by their numbers in this batch
 * @param bits of the number of buckets
 */
record DedupSteps(int job, List<String> pages, int bits, Index index, Chooser chooser) implements Serializable {
    private static final Channel<Demand> DEMANDS = new Channel<>(0, Demand.CODING);
    private static final Channel<Demand> BASE_DEMANDS = new Channel<>(1, Demand.CODING);
    private static final Channel<Demand> WAITING = new Channel<>(2, Demand.CODING);
    private static final Channel<Wanted> WANTED = new Channel<>(3, Wanted.CODING);
    private static final Channel<IndexPiece.Entry> ADDITIONS = new Channel<>(4, IndexPiece.Entry.CODING);
    private static final Channel<Answer> ANSWERS = new Channel<>(5, Answer.CODING);
    private static final Channel<ContainerRow> ORDERED = new Channel<>(6, ContainerRow.CODING);
    private static final Channel<Long> NEW_BLOCKS = new Channel<>(7, Coding.NUMBER);
    private static final Channel<Outline> OUTLINES = new Channel<>(8, Outline.CODING);

    private static final int MARKS = 1 << 20;

    BatchPlan run(Flow flow, List<Shipment> shipments) throws IOException {
        int buckets = 1 << bits;
        flow.run(pages.size(), List.of(), this::readRecipes);
        flow.run(buckets, List.of(DEMANDS), this::demandBases);
        flow.run(buckets, List.of(DEMANDS, BASE_DEMANDS), this::chooseCopies);
        flow.drop(DEMANDS);
        flow.drop(BASE_DEMANDS);
        flow.run(pages.size(), List.of(WANTED), this::fillContainers);
        flow.drop(WANTED);
        flow.run(buckets, List.of(ADDITIONS, WAITING), this::noteAdditions);
        flow.run(pages.size(), List.of(OUTLINES, ANSWERS), this::writeRecipes);
        return new BatchPlan(
                job,
                shipments,
                bits,
                flow.sum(NEW_BLOCKS),
                flow.collect(ORDERED).stream()
                        .sorted(Comparator.comparingLong(ContainerRow::id))
                        .toList());
    }

    /** Step 1: each block that a page uses goes to its bucket. */
    private void readRecipes(Part part) throws IOException {
        long[] position = {Ids.position(Ids.page(job, part.number()), 0)};
        Outline outline = UnprocessedPage.read(
                part.vault(),
                pages.get(part.number()),
                offer -> toBucket(part, DEMANDS, new Demand(new Use(position[0]++, false), offer, false)));
        part.send(OUTLINES, part.number(), outline);
    }

    /** Still step 1: a use that a delta will answer needs that delta's base, which is in another bucket. */
    private void demandBases(Part part) throws IOException {
        List<Demand> all = part.readAll(DEMANDS);
        IndexReader known = indexFor(part, all);
        List<Demand> demands = onPossibleDeltas(all, known.again());
        List<Tally> tallies = Tally.ofEach(demands, known, today());
        for (int i = 0; i < demands.size(); i++) {
            Demand demand = demands.get(i);
            if (tallies.get(i).mayBeDelta()) {
                switch (chooser.choose(demand.address(), tallies.get(i))) {
                    case Chooser.Present(Indexed.Copy copy) -> demandBase(part, demand, copy.base(), copy.isCold());
                    case Chooser.Upload(Wanted wanted) ->
                        demandBase(part, demand, wanted.offer().base(), wanted.isCold());
                }
            }
        }
    }

    /** All the demands on each block that a site or the index has as a delta, and a few others. */
    private static List<Demand> onPossibleDeltas(List<Demand> demands, IndexReader known) throws IOException {
        BitSet marks = new BitSet(MARKS);
        while (known.next()) {
            if (known.mayHaveDelta()) {
                marks.set(markOf(known.prefix()));
            }
        }
        demands.stream()
                .filter(demand -> demand.offer().base() != null)
                .forEach(demand -> marks.set(markOf(demand.address().prefix())));
        return demands.stream()
                .filter(demand -> marks.get(markOf(demand.address().prefix())))
                .toList();
    }

    private static int markOf(long prefix) {
        return (int) prefix & (MARKS - 1);
    }

    /** A small batch leaves most of the index unread. */
    private IndexReader indexFor(Part part, List<Demand> demands) throws IOException {
        return (demands.isEmpty() ? Index.EMPTY : index).open(part.vault(), bits, part.number());
    }

    private void demandBase(Part part, Demand demand, @Nullable Address base, boolean isCold) throws IOException {
        if (base != null) {
            int offeredBytes =
                    base.equals(demand.offer().base()) ? demand.offer().baseBytes() : 0;
            toBucket(part, BASE_DEMANDS, demand.onBase(base, offeredBytes, !isCold));
        }
    }

    /** The end of step 1. It chooses as the last pass did, except that a block which has become a base is whole. */
    private void chooseCopies(Part part) throws IOException {
        List<Demand> demands = part.readAll(DEMANDS);
        part.read(BASE_DEMANDS, demands::add);
        IndexPiece reused = new IndexPiece(demands.size());
        List<Tally> tallies = Tally.ofEach(demands, indexFor(part, demands), today());
        for (int i = 0; i < demands.size(); i++) {
            Demand demand = demands.get(i);
            Tally tally = tallies.get(i);
            switch (chooser.choose(demand.address(), tally)) {
                case Chooser.Present(Indexed.Copy copy) -> {
                    answer(part, demand.use(), copy.slot());
                    if (tally.visit()) {
                        reused.add(new Indexed(demand.address(), tally.need(), List.of()));
                    }
                }
                case Chooser.Upload(Wanted wanted)
                when wanted.use().equals(demand.use()) ->
                    part.send(WANTED, Ids.numberOf(wanted.use().page()), wanted);
                case Chooser.Upload forAnotherUse -> part.send(WAITING, part.number(), demand);
            }
        }
        reused.write(part.vault(), Ids.reuses(job, part.number()));
    }

    /** Step 2: a page's new blocks go into containers, in the order of their files. */
    private void fillContainers(Part part) throws IOException {
        List<Wanted> blocks = part.readAll(WANTED);
        if (blocks.isEmpty()) {
            return;
        }
        Filling filling = new Filling(job, part.number(), blocks);
        for (Wanted wanted : blocks) {
            Offer offer = wanted.offer();
            Slot slot = filling.slotOf(wanted);
            answer(part, wanted.use(), slot);
            Indexed entry = new Indexed(
                    offer.address(), offer.need(), List.of(new Indexed.Copy(slot, offer.bytes(), offer.base())));
            part.send(ADDITIONS, Index.bucketOf(offer.address(), bits), IndexPiece.Entry.of(entry));
        }
        for (Order order : filling.orders()) {
            part.report(ORDERED, filling.rowOf(order));
        }
        part.report(NEW_BLOCKS, (long) blocks.size());
        Order.write(part.vault(), Ids.order(job, part.number()), filling.orders());
    }

    /** Step 3: the other uses of new blocks learn their slots. The index gets them only once they have been uploaded. */
    private void noteAdditions(Part part) throws IOException {
        List<IndexPiece.Entry> additions = part.readAll(ADDITIONS);
        Map<Address, Slot> awaited = new HashMap<>();
        part.read(WAITING, demand -> awaited.put(demand.address(), Slot.NONE));
        IndexPiece piece = new IndexPiece(additions.size());
        for (IndexPiece.Entry entry : additions) {
            piece.add(entry);
            if (awaited.containsKey(entry.address())) {
                awaited.put(entry.address(), entry.decode().firstSlot());
            }
        }
        part.read(WAITING, demand -> answer(part, demand.use(), requireNonNull(awaited.get(demand.address()))));
        piece.write(part.vault(), Ids.additions(job, part.number()));
    }

    /** The end of step 3. */
    private void writeRecipes(Part part) throws IOException {
        ProcessedPage page = new ProcessedPage(part.readAll(OUTLINES).getFirst());
        part.read(ANSWERS, answer -> answer.applyTo(page));
        page.write(part.vault(), job, Ids.page(job, part.number()));
    }

    private void toBucket(Part part, Channel<Demand> channel, Demand demand) throws IOException {
        part.send(channel, Index.bucketOf(demand.address(), bits), demand);
    }

    private static void answer(Part part, Use use, Slot slot) throws IOException {
        part.send(ANSWERS, Ids.numberOf(use.page()), new Answer(use, slot));
    }

    private int today() {
        return chooser.policy().today();
    }
}

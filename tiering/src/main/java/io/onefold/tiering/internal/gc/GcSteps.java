package io.onefold.tiering.internal.gc;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.tiering.internal.cost.Need;
import io.onefold.tiering.internal.cost.RewritePolicy;
import io.onefold.tiering.internal.dedup.AddressMap;
import io.onefold.tiering.internal.dedup.Answer;
import io.onefold.tiering.internal.dedup.Demand;
import io.onefold.tiering.internal.dedup.Packer;
import io.onefold.tiering.internal.dedup.Tally;
import io.onefold.tiering.internal.dedup.Use;
import io.onefold.tiering.internal.flow.Channel;
import io.onefold.tiering.internal.flow.Flow;
import io.onefold.tiering.internal.flow.Part;
import io.onefold.tiering.internal.format.Catalog;
import io.onefold.tiering.internal.format.Coding;
import io.onefold.tiering.internal.format.ContainerRow;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Index;
import io.onefold.tiering.internal.format.IndexPiece;
import io.onefold.tiering.internal.format.Indexed;
import io.onefold.tiering.internal.format.Offer;
import io.onefold.tiering.internal.format.ProcessedPage;
import io.onefold.tiering.internal.format.Slot;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.job.OpenTier;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * BatchGC's steps, as functions over partitions of the catalog, the pages of recipes, the addresses or the containers. They
 * write all of the metadata anew, under the job's own number, and delete nothing. Whatever they cannot read ends the job.
 *
 * @param bits of the number of partitions of the addresses, and of the containers
 * @param pageParts the number of partitions of the pages
 */
record GcSteps(
        int job,
        List<String> catalog,
        List<String> containerLists,
        Index index,
        int bits,
        int pageParts,
        Keeper keeper,
        RewritePolicy policy,
        boolean dryRun)
        implements Serializable {
    static final Channel<Fate> FATES = new Channel<>(0, Fate.CODING);
    static final Channel<Long> ENTRIES = new Channel<>(1, Coding.NUMBER);
    static final Channel<String> LISTS = new Channel<>(2, Coding.TEXT);
    static final Channel<Layout> LAYOUTS = new Channel<>(16, Layout.CODING);
    private static final Channel<Stretch> STRETCHES = new Channel<>(3, Stretch.CODING);
    private static final Channel<Reference> REFERENCES = new Channel<>(4, Reference.CODING);
    private static final Channel<Indexed> COPIES = new Channel<>(5, Indexed.CODING);
    private static final Channel<Demand> DEMANDS = new Channel<>(6, Demand.CODING);
    private static final Channel<Demand> BASE_DEMANDS = new Channel<>(7, Demand.CODING);
    private static final Channel<Kept> KEPT = new Channel<>(8, Kept.CODING);
    private static final Channel<Answer> POINTERS = new Channel<>(9, Answer.CODING);
    private static final Channel<ContainerRow> ROWS = new Channel<>(10, ContainerRow.CODING);
    private static final Channel<Indexed> NEW_INDEX = new Channel<>(11, Indexed.CODING);
    private static final Channel<Answer> ANSWERS = new Channel<>(12, Answer.CODING);
    private static final Channel<Indexed> RIVAL_DELTAS = new Channel<>(13, Indexed.CODING);
    private static final Channel<Slot> BASELESS = new Channel<>(14, new Coding<>(Slot::writeTo, Slot::readFrom));
    private static final Channel<Long> RECIPE_ENTRIES = new Channel<>(15, Coding.NUMBER);

    /** So many containers in a row go to one partition, where a rewrite can join them. */
    private static final int NEIGHBOURS = 32;

    /** It goes by the files' entries and not by the index, since millions of files may share a few blocks. */
    static int pagePartsFor(Flow flow, List<String> catalog, int partitionBlocks) throws IOException {
        flow.run(
                catalog.size(),
                List.of(),
                part -> part.report(
                        RECIPE_ENTRIES,
                        Catalog.read(part.vault(), catalog.get(part.number())).stream()
                                .mapToLong(file -> file.until() - file.from())
                                .sum()));
        return Math.clamp(Math.ceilDiv(flow.sum(RECIPE_ENTRIES), partitionBlocks), 1, Ids.MAX_PARTS);
    }

    void run(Flow flow, OpenTier tier) throws IOException {
        Stages stages = new Stages(flow, tier);
        int parts = 1 << bits;
        stages.run("reading the catalog", catalog.size(), List.of(), this::readCatalog);
        stages.run("reading the recipes", pageParts, List.of(STRETCHES), this::readRecipes);
        stages.run("reading the index", parts, List.of(), this::readIndex);
        stages.run("finding the live blocks", parts, List.of(COPIES, REFERENCES), this::findAddresses);
        flow.drop(COPIES);
        flow.drop(REFERENCES);
        if (!keeper.damaged().isEmpty()) {
            stages.run("listing deltas", parts, List.of(), this::listRivalDeltas);
            stages.run("checking their bases", parts, List.of(RIVAL_DELTAS), this::findBaseless);
        }
        stages.run("finding the bases", parts, List.of(DEMANDS, BASELESS), this::demandBases);
        stages.run("choosing among copies", parts, List.of(DEMANDS, BASE_DEMANDS, BASELESS), this::chooseCopies);
        flow.drop(DEMANDS);
        flow.drop(BASE_DEMANDS);
        stages.run("listing the containers", containerLists.size(), List.of(), this::readContainerList);
        stages.run(
                dryRun ? "judging containers" : "rewriting containers",
                parts,
                List.of(ROWS, KEPT, POINTERS),
                this::settleContainers);
        if (!dryRun) {
            stages.run("writing the index", parts, List.of(NEW_INDEX), this::writeIndex);
            stages.run("writing the recipes", pageParts, List.of(STRETCHES, ANSWERS), this::writeRecipes);
        }
    }

    /** Step 1: the files that are ready name the parts of the recipes that are live. */
    private void readCatalog(Part part) throws IOException {
        List<TierFile> files = Catalog.read(part.vault(), catalog.get(part.number()));
        for (TierFile file : files) {
            for (long page : file.pages().toArray()) {
                part.send(STRETCHES, partOf(page), Stretch.of(file, page));
            }
        }
        if (!dryRun) {
            Catalog.write(
                    part.vault(),
                    Ids.catalog(job, part.number()),
                    files.stream()
                            .map(file -> file.withRecipe(job, file.from(), file.until()))
                            .toList());
        }
    }

    private void readRecipes(Part part) throws IOException {
        for (List<Stretch> stretches : stretchesByPage(part).values()) {
            long id = stretches.getFirst().page();
            ProcessedPage page =
                    ProcessedPage.read(part.vault(), stretches.getFirst().job(), id);
            Need[] needs = new Need[page.blocks()];
            Arrays.fill(needs, Need.NONE);
            Layout layout = new Layout(0, 0);
            for (Stretch stretch : stretches) {
                int[] blocks = IntStream.range(
                                Ids.indexAt(stretch.from()), Ids.indexAt(stretch.from()) + stretch.count())
                        .map(page.outline()::block)
                        .distinct()
                        .toArray();
                for (int block : blocks) {
                    needs[block] = needs[block].plus(stretch.need(), today());
                }
                layout = layout.plus(Layout.of(page, blocks));
            }
            part.report(LAYOUTS, layout);
            for (int block = 0; block < needs.length; block++) {
                if (needs[block].references() > 0) {
                    Answer answer = new Answer(new Use(Ids.position(id, block), false), page.slot(block));
                    part.send(REFERENCES, partOf(answer.slot()), new Reference(answer, needs[block]));
                }
            }
        }
    }

    private Map<Long, List<Stretch>> stretchesByPage(Part part) throws IOException {
        return part.readAll(STRETCHES).stream()
                .sorted(Comparator.comparingLong(Stretch::from))
                .collect(Collectors.groupingBy(Stretch::page));
    }

    private void readIndex(Part part) throws IOException {
        index.open(part.vault(), bits, part.number()).forEach(block -> {
            for (Indexed.Copy copy : block.decode().copies()) {
                part.send(COPIES, partOf(copy.slot()), new Indexed(block.address(), Need.NONE, List.of(copy)));
            }
        });
    }

    /** A recipe names slots, and a block may have a better copy than the one that it names. */
    private void findAddresses(Part part) throws IOException {
        Map<Slot, Address> addresses = new HashMap<>();
        part.read(COPIES, copy -> addresses.put(copy.firstSlot(), copy.address()));
        part.read(REFERENCES, reference -> {
            Address address = inIndex(
                    addresses.get(reference.answer().slot()), reference.answer().slot());
            part.send(
                    DEMANDS,
                    Index.bucketOf(address, bits),
                    new Demand(reference.answer().use(), new Offer(address, 0, null, 0, reference.need()), false));
        });
    }

    /** A delta is only as sound as its base, which is in another bucket. That matters where its block has another copy. */
    private void listRivalDeltas(Part part) throws IOException {
        for (Indexed block : index.read(part.vault(), bits, part.number()).values()) {
            for (Indexed.Copy copy : block.copies()) {
                if (copy.base() != null && block.copies().size() > 1) {
                    part.send(
                            RIVAL_DELTAS,
                            Index.bucketOf(copy.base(), bits),
                            new Indexed(block.address(), Need.NONE, List.of(copy)));
                }
            }
        }
    }

    private void findBaseless(Part part) throws IOException {
        Map<Address, Indexed> known = index.read(part.vault(), bits, part.number());
        part.read(RIVAL_DELTAS, delta -> {
            Address base = requireNonNull(delta.copies().getFirst().base());
            if (!keeper.isSoundAsBase(inIndex(known.get(base), base))) {
                part.send(BASELESS, Index.bucketOf(delta.address(), bits), delta.firstSlot());
            }
        });
    }

    private void demandBases(Part part) throws IOException {
        Set<Slot> baseless = Set.copyOf(part.readAll(BASELESS));
        AddressMap<Tally> tallies = Tally.of(part, List.of(DEMANDS), index, bits, today());
        part.read(DEMANDS, demand -> {
            Tally tally = requireNonNull(tallies.get(demand.address()));
            Indexed.Copy copy = keeper.forReading(inIndex(tally.known(), demand.address()), tally, baseless);
            if (copy.base() != null) {
                part.send(
                        BASE_DEMANDS, Index.bucketOf(copy.base(), bits), demand.onBase(copy.base(), 0, !copy.isCold()));
            }
        });
    }

    /** The end of step 1: each use points to a copy that stays. */
    private void chooseCopies(Part part) throws IOException {
        List<Channel<Demand>> channels = List.of(DEMANDS, BASE_DEMANDS);
        AddressMap<Tally> tallies = Tally.of(part, channels, index, bits, today());
        Set<Slot> baseless = Set.copyOf(part.readAll(BASELESS));
        Set<Slot> kept = new HashSet<>();
        for (Channel<Demand> channel : channels) {
            part.read(channel, demand -> {
                Tally tally = requireNonNull(tallies.get(demand.address()));
                Indexed block = inIndex(tally.known(), demand.address());
                Indexed.Copy copy =
                        demand.use().isBase() ? keeper.asBase(block, tally) : keeper.forReading(block, tally, baseless);
                if (kept.add(copy.slot())) {
                    part.send(KEPT, partOf(copy.slot()), Kept.of(demand.address(), tally, copy));
                }
                part.send(POINTERS, partOf(copy.slot()), new Answer(demand.use(), copy.slot()));
            });
        }
    }

    private void readContainerList(Part part) throws IOException {
        for (ContainerRow row : ContainerRow.CODING.readAll(part.vault().get(containerLists.get(part.number())))) {
            part.send(ROWS, partOf(new Slot(row.id(), 0)), row);
        }
    }

    /** Steps 2 and 4: each container is judged, and perhaps rewritten. */
    private void settleContainers(Part part) throws IOException {
        List<Kept> kept = part.readAll(KEPT);
        Rewriter rewriter =
                new Rewriter(part.vault(), new Packer(job, part.number()), policy, keeper.damaged(), dryRun);
        List<Fate> fates = rewriter.settle(part.readAll(ROWS), kept);
        for (Fate fate : fates) {
            part.report(FATES, fate);
        }
        if (dryRun) {
            return;
        }
        for (Kept block : kept) {
            part.send(
                    NEW_INDEX, Index.bucketOf(block.block().address(), bits), block.at(rewriter.slotNow(block.slot())));
        }
        part.read(
                POINTERS,
                old -> part.send(
                        ANSWERS, partOf(old.use().page()), new Answer(old.use(), rewriter.slotNow(old.slot()))));
        List<ContainerRow> rows = fates.stream()
                .filter(fate -> fate.kind().stays())
                .map(Fate::row)
                .toList();
        if (!rows.isEmpty()) {
            part.vault().put(Ids.containerList(job, part.number()), ContainerRow.CODING.writeAll(rows, new ByteSink()));
            part.report(LISTS, Ids.containerList(job, part.number()));
        }
    }

    /** Step 3. */
    private void writeIndex(Part part) throws IOException {
        Map<Address, Indexed> entries = new LinkedHashMap<>();
        part.read(
                NEW_INDEX,
                entry -> entries.merge(
                        entry.address(),
                        entry,
                        (one, other) -> one.plus(new Indexed(other.address(), Need.NONE, other.copies()), today())));
        IndexPiece.of(entries.values()).write(part.vault(), Ids.index(job, part.number()));
        part.report(ENTRIES, (long) entries.size());
    }

    /** The end of step 3. */
    private void writeRecipes(Part part) throws IOException {
        Map<Long, List<Answer>> answers = part.readAll(ANSWERS).stream()
                .collect(Collectors.groupingBy(answer -> answer.use().page()));
        for (List<Stretch> stretches : stretchesByPage(part).values()) {
            long id = stretches.getFirst().page();
            ProcessedPage page = new ProcessedPage(
                    ProcessedPage.read(part.vault(), stretches.getFirst().job(), id)
                            .outline());
            requireNonNull(answers.get(id)).forEach(answer -> answer.applyTo(page));
            page.write(part.vault(), job, id);
        }
    }

    private static <V> V inIndex(@Nullable V value, Object key) throws CorruptDataException {
        if (value == null) {
            throw new CorruptDataException("the tier's index lacks " + key + ", which a file needs");
        }
        return value;
    }

    private int partOf(long page) {
        return Part.of(page, pageParts);
    }

    private int partOf(Slot slot) {
        return Part.of(slot.container() / (2 * NEIGHBOURS), 1 << bits);
    }

    private int today() {
        return keeper.policy().today();
    }
}

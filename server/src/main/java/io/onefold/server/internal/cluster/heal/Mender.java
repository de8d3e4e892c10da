package io.onefold.server.internal.cluster.heal;

import io.onefold.core.CorruptDataException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.collect.PackScan;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.fragment.Shape;
import io.onefold.core.internal.pack.PackContents;
import io.onefold.server.internal.cluster.collect.Report;
import io.onefold.server.internal.cluster.control.Component;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.SweepCommand;
import io.onefold.server.internal.cluster.index.IndexUpkeep;
import io.onefold.server.internal.cluster.pack.Courier;
import io.onefold.server.internal.cluster.pack.PackParts;
import io.onefold.server.internal.cluster.pack.Runs;
import io.onefold.server.internal.cluster.shelf.Described;
import io.onefold.server.internal.cluster.shelf.Form;
import io.onefold.server.internal.cluster.shelf.Fragment;
import io.onefold.server.internal.cluster.survey.Survey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Checks one pack, and perhaps mends what it finds. A pack may be moved or collected meanwhile, which is no problem. */
public record Mender(PackParts parts, BlockStore blocks, IndexUpkeep index) {
    private record Flaw(Courier.Target target, Shape shape, String description) {}

    /** Mends the packs in which reads have met damage. */
    public void mendSuspects() throws IOException {
        for (Id pack : parts.reader().takeSuspects()) {
            if (checkFragments(pack, true).problemCount() > 0) {
                parts.reader().damagedReads().increment();
            }
        }
    }

    Report check(Id pack, boolean mend) throws IOException {
        return checkFragments(pack, mend).plus(checkBlocks(pack, mend));
    }

    private boolean stays(Id pack) throws IOException {
        // In this order: it is dead from before its first fragment is deleted until after its last.
        return !parts.control().latest().sweep().condemns(pack)
                && !parts.surveyor().certain(pack).held().isEmpty()
                && !parts.control().state().sweep().condemns(pack);
    }

    private Report checkFragments(Id pack, boolean mend) throws IOException {
        return parts.rpc().retrying(layout -> {
            Survey survey = parts.surveyor().certain(pack);
            // What cannot be read is either debris, or is named by whatever needs it.
            List<Flaw> flaws = survey.isReadable() ? flawsOf(layout, pack, survey) : List.of();
            Report report = Report.checked(survey.diskBytes());
            if (flaws.isEmpty() || !stays(pack)) {
                return report;
            }
            if (parts.control().layout().groupOf(pack).changedAt() > layout.version()) {
                throw new StoreUnavailableException("the pack's group keeps changing");
            }
            if (mend) {
                parts.reindexIfScarce(pack, survey);
            }
            for (Flaw flaw : flaws) {
                report = report.plus(Report.problem(flaw.description, mend && mend(layout, survey, flaw)));
            }
            parts.surveyor().forget(pack);
            return report;
        });
    }

    private List<Flaw> flawsOf(Layout layout, Id pack, Survey survey) throws IOException {
        List<Flaw> flaws = new ArrayList<>();
        for (Survey.Held held : survey.held()) {
            Shape shape = held.described().shapeIn(survey.code());
            Runs runs = Runs.copying(parts.rpc(), held, shape, true);
            try {
                for (int first = 0, step = Courier.stripesInAPiece(1); first < shape.stripes(); first += step) {
                    runs.append(first, Math.min(shape.stripes(), first + step), Map.of());
                }
            } catch (CorruptDataException e) {
                flaws.add(new Flaw(
                        new Courier.Target(held.site(), held.fragment()), shape, String.valueOf(e.getMessage())));
            }
        }
        // One that is not confirmed may still be on its way.
        if (survey.isConfirmed() && !survey.has(Form.SMALL)) {
            flaws.addAll(gapsOf(layout, pack, survey));
        }
        return flaws;
    }

    private static List<Flaw> gapsOf(Layout layout, Id pack, Survey survey) {
        List<Component> components = layout.groupOf(pack).components();
        // A mirrored pack may have the remnants of a first attempt to code it.
        Described sample = survey.forms().getLast();
        Form form = sample.fragment().form();
        List<Integer> absent = IntStream.range(0, components.size())
                .filter(index -> components.get(index).whole())
                .filter(index -> survey.held().stream()
                        .noneMatch(held -> held.settled()
                                && held.fragment().index() == index
                                && held.fragment().form() == form))
                .boxed()
                .toList();
        int spare = form == Form.CODED ? 0 : survey.code().data() - 1;
        return absent.stream()
                .skip(spare)
                .map(index -> new Flaw(
                        new Courier.Target(components.get(index).site(), new Fragment(pack, index, form, true)),
                        sample.shapeIn(survey.code()),
                        "fragment " + index + " of pack " + pack + " is missing from "
                                + layout.nameOf(components.get(index).site().node())))
                .toList();
    }

    private boolean mend(Layout layout, Survey survey, Flaw flaw) throws IOException {
        try {
            Runs runs = Runs.coding(parts.reader().open(flaw.shape.pack(), survey), flaw.shape);
            parts.courier().deliver(layout, flaw.shape, runs, List.of(flaw.target), true);
            return true;
        } catch (CorruptDataException e) {
            return false;
        }
    }

    private Report checkBlocks(Id pack, boolean mend) throws IOException {
        Survey survey = parts.surveyor().certain(pack);
        if (!survey.isReadable()) {
            return Report.NONE;
        }
        PackContents contents;
        try {
            contents = parts.reader().tableOf(pack, survey);
            PackScan scan = new PackScan(pack, contents, blocks);
            for (int ordinal = 0; ordinal < contents.blockCount(); ordinal++) {
                scan.verified(ordinal);
            }
        } catch (CorruptDataException e) {
            parts.index().markDamaged(pack, String.valueOf(e.getMessage()));
            return stays(pack) ? Report.problem(String.valueOf(e.getMessage()), false) : Report.NONE;
        }
        if (mend && parts.control().state().damaged().contains(pack)) {
            parts.control().submit(new SweepCommand.SetDamaged(pack, false));
        }
        if (!survey.isConfirmed() || index.missingEntries(pack, contents.blocks()) == 0 || !stays(pack)) {
            return Report.NONE;
        }
        if (mend) {
            parts.index().add(pack, contents.blocks(), false);
        }
        return Report.problem("the index lacks entries of pack " + pack, mend);
    }
}

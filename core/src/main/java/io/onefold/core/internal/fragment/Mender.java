package io.onefold.core.internal.fragment;

import static java.util.Objects.requireNonNull;

import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.folders.Folder;
import io.onefold.core.internal.folders.Folders;
import io.onefold.core.internal.format.Id;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Checks every cell of a pack's fragments, and rebuilds the fragments that are lost or damaged. */
final class Mender {
    private final PackShelf shelf;
    private final Folders folders;
    private final Id store;
    private final Survey survey;
    private final Shape shape;
    private final Stripes stripes;

    Mender(PackShelf shelf, Folders folders, Id store, Id pack) throws IOException {
        this.shelf = shelf;
        this.folders = folders;
        this.store = store;
        survey = shelf.surveyAfresh(pack);
        shape = survey.requireShape(pack);
        stripes = new Stripes(shape, PackNames.published(pack), survey.holders());
    }

    PackHealth run(boolean mend) throws IOException {
        Set<Integer> bad = new TreeSet<>();
        boolean decodable = true;
        for (int stripe = 0; stripe < shape.stripes(); stripe++) {
            byte[] @Nullable [] cells = stripes.cellsOf(stripe);
            int lost = 0;
            for (int index = 0; index < cells.length; index++) {
                if (cells[index] == null
                        || !folders.up().contains(survey.holders().get(index))) {
                    bad.add(index);
                }
                lost += cells[index] == null ? 1 : 0;
            }
            decodable &= lost <= shape.code().parity();
        }
        for (Map.Entry<Integer, Folder> holder : survey.holders().entrySet()) {
            if (Images.disagree(shape, holder.getValue().device(), PackNames.published(shape.pack()))) {
                bad.add(holder.getKey());
            }
        }
        Map<Folder, Integer> targets = targetsFor(bad);
        List<String> faults = targets.keySet().stream().map(this::describe).toList();
        boolean mended = mend && decodable && !targets.isEmpty();
        if (mended) {
            rebuild(targets);
        }
        int sound = shape.code().fragments()
                - bad.size()
                + (mended
                        ? (int) targets.keySet().stream()
                                .filter(folders.up()::contains)
                                .count()
                        : 0);
        return new PackHealth(shape, faults, mended, decodable, sound);
    }

    /** A folder for each bad fragment, as far as there are any: where it was, or else one without a sound fragment. */
    private Map<Folder, Integer> targetsFor(Set<Integer> bad) {
        List<Folder> free = new ArrayList<>(folders.upFor(shape.pack()));
        free.removeAll(survey.holders().values());
        free.sort(Comparator.comparing(folder -> !survey.faults().containsKey(folder)));
        Map<Folder, Integer> targets = new LinkedHashMap<>();
        List<Integer> homeless = new ArrayList<>();
        for (int index : bad) {
            Folder holder = survey.holders().get(index);
            Folder target = holder != null && folders.up().contains(holder)
                    ? holder
                    : free.stream()
                            .filter(folder -> folder.slot() == folders.slotOf(shape.pack(), index))
                            .findAny()
                            .orElse(null);
            if (target == null) {
                homeless.add(index);
            } else {
                free.remove(target);
                targets.put(target, index);
            }
        }
        homeless.stream().limit(free.size()).forEach(index -> targets.put(free.removeFirst(), index));
        return targets;
    }

    private String describe(Folder folder) {
        IOException fault = survey.faults().get(folder);
        return fault != null
                ? String.valueOf(fault.getMessage())
                : folder.device().describe(PackNames.published(shape.pack()))
                        + (survey.holders().containsValue(folder) ? " is damaged" : " is missing");
    }

    private void rebuild(Map<Folder, Integer> targets) throws IOException {
        String draft = PackNames.mending(shape.pack());
        List<Folder> places = List.copyOf(targets.keySet());
        Map<Folder, Device.OutputFile> files = new HashMap<>();
        try (Closeable closing = () -> folders.closeAll(files)) {
            folders.onEach(places, folder -> {
                folder.device().delete(draft);
                Device.OutputFile file = folder.device().create(draft);
                files.put(folder, file);
                file.append(shape.header(store, requireNonNull(targets.get(folder))));
            });
            List<Folder> opened = List.copyOf(files.keySet());
            for (int stripe = 0; stripe < shape.stripes(); stripe++) {
                writeStripe(stripe, targets, files);
            }
            folders.onAllAtOnce(opened, folder -> {
                Device.OutputFile file = requireNonNull(files.get(folder));
                Images.finish(shape, folder.device(), draft, file);
                file.sync();
                shelf.ensureDirectory(folder, shape.pack().firstByte());
                folder.device().rename(draft, PackNames.published(shape.pack()));
                folder.device().sync(PackNames.directory(shape.pack().firstByte()));
            });
        } finally {
            shelf.forgetSurvey(shape.pack());
            folders.onEach(places, folder -> folder.device().delete(draft));
        }
    }

    private void writeStripe(int stripe, Map<Folder, Integer> targets, Map<Folder, Device.OutputFile> files)
            throws IOException {
        byte[] @Nullable [] cells = stripes.rebuilt(stripe);
        folders.onEach(List.copyOf(files.keySet()), folder -> {
            int index = requireNonNull(targets.get(folder));
            byte[] cell = Arrays.copyOf(requireNonNull(cells[index]), shape.cellLength(stripe) + Shape.CHECKSUM_BYTES);
            requireNonNull(files.get(folder)).append(shape.withChecksum(index, stripe, cell));
        });
    }
}

package io.onefold.core.internal.parity;

import io.onefold.core.OnefoldException;
import io.onefold.core.internal.device.Closer;
import io.onefold.core.internal.device.Replacement;
import io.onefold.core.internal.parity.Contents.Member;
import io.onefold.core.parity.ParityReport;
import io.onefold.core.parity.ParityReport.State;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongConsumer;

/** A repair is a check, then the same recovery with real bytes, and last the renames. Until those, nothing has changed. */
public final class Repair {
    private record Report(int files, List<Finding> findings) implements ParityReport {}

    private Repair() {}

    public static ParityReport verify(OpenSet set, LongConsumer progress) throws IOException {
        try (Survey survey = new Survey(set)) {
            assess(set, survey, progress);
            return new Report(survey.files.size(), survey.findings());
        }
    }

    public static ParityReport repair(OpenSet set, List<Path> only, boolean restoreEdited, LongConsumer progress)
            throws IOException {
        List<Member> chosen = only.isEmpty() ? set.contents.files() : find(set, only);
        try (Survey survey = new Survey(set)) {
            assess(set, survey, progress);
            List<Member> targets = chosen.stream()
                    .filter(file -> {
                        FileFinding finding = survey.files.get(file.index());
                        return finding.state() == State.EDITED ? restoreEdited : finding.differs();
                    })
                    .toList();
            if (targets.stream().allMatch(file -> survey.files.get(file.index()).lostBlocks() == 0)) {
                rebuild(set, survey, targets);
                mendMaps(set, survey);
            }
            return new Report(survey.files.size(), survey.findings());
        }
    }

    private static void assess(OpenSet set, Survey survey, LongConsumer progress) throws IOException {
        survey.run(progress);
        try (Recovery dry = new Recovery(set, survey)) {
            dry.run(Set.copyOf(set.contents.files()), (stripe, unknown, shards) -> {});
            dry.noteLosses();
        }
    }

    private static List<Member> find(OpenSet set, List<Path> paths) throws IOException {
        Map<Path, Member> byPath = new HashMap<>();
        for (Member file : set.contents.files()) {
            byPath.put(Destinations.nameOf(set.pathOf(file)), file);
        }
        Set<Member> found = new LinkedHashSet<>();
        for (Path path : paths) {
            Member file = byPath.getOrDefault(Destinations.nameOf(path), byPath.get(Destinations.fileOf(path)));
            if (file == null) {
                throw new OnefoldException(path + " is not one of the files that " + set.folder.path() + " protects");
            }
            found.add(file);
        }
        return List.copyOf(found);
    }

    private static void rebuild(OpenSet set, Survey survey, List<Member> targets) throws IOException {
        // Parity is made from the recorded bytes of all files, also of those that are left alone.
        boolean mendsParity = survey.parity.stream().anyMatch(FileFinding::differs)
                && survey.files.stream().allMatch(file -> file.lostBlocks() == 0);
        if (targets.isEmpty() && !mendsParity) {
            return;
        }
        try (Recovery recovery = new Recovery(set, survey);
                Drafts drafts = new Drafts(set, recovery);
                Closer closer = new Closer()) {
            drafts.begin(Destinations.of(set, survey, targets));
            recovery.run(Set.copyOf(mendsParity ? set.contents.files() : targets), drafts::decode);
            for (Member file : targets) {
                drafts.complete(file);
            }
            Map<Integer, Replacement> parity = mendsParity ? encodeAgain(set, survey, drafts, closer) : Map.of();
            for (Member file : targets) {
                drafts.seal(file);
            }
            // Syncing takes long, so edits are looked for after it: first in all files, and again just before each
            // rename.
            for (Member file : targets) {
                Stamp.requireStill(survey.stamps.get(file.index()), set.pathOf(file));
            }
            for (Member file : targets) {
                Stamp.requireStill(survey.stamps.get(file.index()), set.pathOf(file));
                drafts.commit(file);
                survey.files.get(file.index()).markRepaired();
            }
            for (Map.Entry<Integer, Replacement> file : parity.entrySet()) {
                file.getValue().commit();
                survey.parity.get(file.getKey()).markRepaired();
            }
        }
    }

    private static Map<Integer, Replacement> encodeAgain(OpenSet set, Survey survey, Drafts drafts, Closer closer)
            throws IOException {
        Map<Integer, Replacement> parity = new TreeMap<>();
        Replacement.deleteDrafts(set.folder.path(), SetFolder.DRAFT_PREFIX);
        for (int i = 0; i < survey.parity.size(); i++) {
            if (survey.parity.get(i).differs()) {
                parity.put(
                        i,
                        closer.add(new Replacement(
                                Replacement.behindLinks(set.folder.parity(i)), SetFolder.DRAFT_PREFIX)));
            }
        }
        Encoder.write(set.contents, set.map, drafts::read, parity);
        return parity;
    }

    private static void mendMaps(OpenSet set, Survey survey) throws IOException {
        for (FileFinding copy : survey.maps) {
            if (copy.differs()) {
                try (Replacement draft =
                        new Replacement(Replacement.behindLinks(copy.path()), SetFolder.DRAFT_PREFIX)) {
                    MapWriter writer = new MapWriter(set.map.set(), List.of(draft));
                    for (long page = 0; page < set.map.pages(); page++) {
                        writer.writePage(page, set.map.page(page));
                    }
                    draft.commit();
                }
                copy.markRepaired();
            }
        }
    }
}

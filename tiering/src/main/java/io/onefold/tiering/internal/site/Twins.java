package io.onefold.tiering.internal.site;

import io.onefold.objects.internal.entry.Errand;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.tiering.internal.cost.Need;
import io.onefold.tiering.internal.dedup.Jobs;
import io.onefold.tiering.internal.format.FileName;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.job.OpenTier;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Pushes versions that have moved. Their files leave with them, so each gets a second one, which shares its recipe. */
final class Twins {
    enum Outcome {
        PRESENT,
        WAITING,
        NOT_IN_THIS_TIER
    }

    private record Twin(TierFile file, FileName source) {}

    private final OpenTier tier;
    private final Site site;
    private final Map<FileName, Twin> waiting = new TreeMap<>();

    Twins(OpenTier tier, Site site) {
        this.tier = tier;
        this.site = site;
    }

    Outcome add(String bucket, ObjectEntry moved, Need need) throws IOException {
        FileName name = site.nameOf(bucket, moved.info(), "");
        Optional<TierFile> pushed = tier.files().find(name);
        TierFile source = pushed.isPresent()
                ? pushed.get()
                : fileOf(Errand.of(bucket, moved.info())).orElse(null);
        if (source == null) {
            return Outcome.NOT_IN_THIS_TIER;
        }
        ObjectEntry there = source.version();
        TierFile file = TierFile.of(
                name, need, new ObjectEntry(moved.with(null, null).info(), there.data(), there.multipart()));
        if (pushed.filter(file::saysTheSameAs).isPresent()) {
            return Outcome.PRESENT;
        }
        waiting.put(name, new Twin(file, source.name()));
        return Outcome.WAITING;
    }

    int waiting() {
        return waiting.size();
    }

    private Optional<TierFile> fileOf(Errand moved) throws IOException {
        if (tier.files().find(site.nameOf(moved)).isEmpty()) {
            tier.files().refresh();
        }
        return tier.files().findMoved(site.nameOf(moved));
    }

    /** Enters those that wait in the catalog, and returns them, except any whose version has been deleted meanwhile. */
    List<TierFile> commit(String lane) throws IOException {
        if (waiting.isEmpty()) {
            return List.of();
        }
        // Only under a lease does a recipe stay where it is.
        Map<FileName, Optional<TierFile>> made = Jobs.editCatalog(tier, lane, changes -> {
            for (Twin twin : waiting.values()) {
                tier.files()
                        .find(twin.source)
                        .filter(source -> source.roots().equals(twin.file.roots()))
                        .map(source -> twin.file.withRecipe(source.recipeJob(), source.from(), source.until()))
                        .ifPresent(file -> changes.put(file.name(), Optional.of(file)));
            }
        });
        waiting.clear();
        return made.values().stream().flatMap(Optional::stream).toList();
    }
}

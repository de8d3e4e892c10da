package io.onefold.tiering.internal.dedup;

import io.onefold.core.CorruptDataException;
import io.onefold.core.ForeignFileException;
import io.onefold.tiering.internal.cloud.MissingObjectException;
import io.onefold.tiering.internal.format.BatchPlan;
import io.onefold.tiering.internal.format.Catalog;
import io.onefold.tiering.internal.format.FileName;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Shipment;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.format.Vault;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Enters a batch's files in the catalog, if all that they need is there. It tells of its last attempt. */
final class Readiness {
    private final Vault vault;
    private final BatchPlan plan;
    private final Set<Long> unreadyPages;
    private final List<Shipment> unfinished = new ArrayList<>();
    private final Set<String> written = new HashSet<>();
    private Catalog result = Catalog.EMPTY;
    private int pagesWritten;
    private long readyFiles;

    Readiness(Vault vault, BatchPlan plan, Set<Long> unreadyPages) {
        this.vault = vault;
        this.plan = plan;
        this.unreadyPages = unreadyPages;
    }

    Catalog addTo(Catalog old, int job) throws IOException {
        unfinished.clear();
        readyFiles = 0;
        Catalog catalog = old;
        for (Shipment shipment : plan.shipments()) {
            catalog = catalog.edit(vault, readyFilesOf(shipment), () -> {
                String name = Ids.catalog(job, pagesWritten++);
                written.add(name);
                return name;
            });
        }
        result = catalog;
        return catalog;
    }

    private NavigableMap<FileName, Optional<TierFile>> readyFilesOf(Shipment shipment) throws IOException {
        NavigableMap<FileName, Optional<TierFile>> ready = new TreeMap<>();
        List<TierFile> files;
        try {
            files = shipment.files(vault);
        } catch (MissingObjectException | CorruptDataException | ForeignFileException withdrawnOrDamaged) {
            // The batch deletes what is left of it, and a site that still waits sends it again.
            return ready;
        }
        long start = Ids.position(Ids.page(plan.job(), plan.firstPageOf(shipment)), 0);
        for (TierFile file : files) {
            TierFile placed = file.withRecipe(plan.job(), start + file.from(), start + file.until());
            if (placed.pages().noneMatch(unreadyPages::contains)) {
                ready.put(placed.name(), Optional.of(placed));
            }
        }
        readyFiles += ready.size();
        if (ready.size() < files.size()) {
            unfinished.add(shipment);
        }
        return ready;
    }

    long readyFiles() {
        return readyFiles;
    }

    List<Shipment> unfinished() {
        return unfinished;
    }

    /** Pages that it wrote and then replaced, which no manifest has named. */
    List<String> superseded() {
        Set<String> named = Set.copyOf(result.names());
        return written.stream().filter(name -> !named.contains(name)).toList();
    }
}

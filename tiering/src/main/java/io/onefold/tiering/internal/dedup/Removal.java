package io.onefold.tiering.internal.dedup;

import io.onefold.objects.ObjectInfo;
import io.onefold.objects.Retention;
import io.onefold.objects.RetentionMode;
import io.onefold.tiering.internal.format.FileName;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Selection;
import io.onefold.tiering.internal.job.Timing;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives the tombstones that a user asks for.
 *
 * @param versionId empty for all versions
 * @param onlyExpired whether to leave each file whose expiry is not known to have passed
 * @param force whether to remove also what a store still reads from here, and what is under a lock that can be lifted
 */
public record Removal(Selection which, String versionId, boolean onlyExpired, boolean force, boolean dryRun) {
    private static final int AT_ONCE = 1 << 15;

    /** Each component is a key of the JSON report. */
    public record Report(long files, long bytes, long kept, boolean dryRun) {}

    private static final class Counts {
        long files;
        long bytes;
        long kept;

        void add(TierFile file) throws IOException {
            files++;
            bytes += file.info().sizeBytes();
        }
    }

    /** {@code kept} hears of each file that stays against the user's wish, and why. */
    public Report run(OpenTier tier, Consumer<String> kept) throws IOException {
        List<FileName> names = new ArrayList<>();
        Counts counts = new Counts();
        which.forEach(tier, file -> {
            if (!isMeant(file, tier.timing())) {
                return;
            }
            String reason = reasonToKeep(file, tier.timing());
            if (reason != null) {
                counts.kept++;
                kept.accept(file.name().path() + " " + reason);
            } else if (dryRun) {
                counts.add(file);
            } else if (names.add(file.name()) && names.size() == AT_ONCE) {
                remove(tier, names, counts, kept);
                names.clear();
            }
        });
        if (!names.isEmpty()) {
            remove(tier, names, counts, kept);
        }
        return new Report(counts.files, counts.bytes, counts.kept, dryRun);
    }

    /** Each is judged again, since a push may have given it a later expiry or a lock while this waited. */
    private void remove(OpenTier tier, List<FileName> names, Counts counts, Consumer<String> kept) throws IOException {
        List<TierFile> removed = new ArrayList<>();
        List<String> spared = new ArrayList<>();
        Jobs.editCatalog(tier, "", changes -> {
            removed.clear();
            spared.clear();
            for (FileName name : names) {
                TierFile file = tier.files().find(name).orElse(null);
                if (file == null || !isMeant(file, tier.timing())) {
                    continue;
                }
                String reason = reasonToKeep(file, tier.timing());
                if (reason != null) {
                    spared.add(name.path() + " " + reason);
                } else {
                    removed.add(file);
                    changes.put(name, Optional.empty());
                }
            }
        });
        for (TierFile file : removed) {
            counts.add(file);
        }
        counts.kept += spared.size();
        spared.forEach(kept);
    }

    private boolean isMeant(TierFile file, Timing timing) throws IOException {
        return (versionId.isEmpty() || versionId.equals(file.info().versionId()))
                && !(onlyExpired && file.need().lastDay() >= timing.today());
    }

    private @Nullable String reasonToKeep(TierFile file, Timing timing) throws IOException {
        ObjectInfo info = file.info();
        Instant now = timing.clock().instant();
        Retention retention = info.settings()
                .retention()
                .filter(lock -> lock.until().isAfter(now))
                .orElse(null);
        if (retention != null && retention.mode() == RetentionMode.COMPLIANCE) {
            return "is under compliance retention until " + retention.until();
        }
        if (force) {
            return null;
        }
        if (!file.name().reference().isEmpty()) {
            return "has no other copy: its store reads it from here, and releases it when it is deleted there (--force if that store is gone)";
        }
        return retention != null || info.settings().hasLegalHold()
                ? "was locked when it was pushed (--force removes it)"
                : null;
    }
}

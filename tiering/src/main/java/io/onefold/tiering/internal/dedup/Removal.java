package io.onefold.tiering.internal.dedup;

import io.onefold.objects.ObjectInfo;
import io.onefold.objects.Retention;
import io.onefold.objects.RetentionMode;
import io.onefold.tiering.internal.format.FileName;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Selection;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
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
    private static final int AT_ONCE = 100_000;

    /** Each component is a key of the JSON report. */
    public record Report(long files, long bytes, long kept, boolean dryRun) {}

    /** {@code kept} hears of each file that stays against the user's wish, and why. */
    public Report run(OpenTier tier, Consumer<String> kept) throws IOException {
        List<FileName> names = new ArrayList<>();
        LongAdder files = new LongAdder();
        LongAdder bytes = new LongAdder();
        LongAdder spared = new LongAdder();
        which.forEach(tier, file -> {
            ObjectInfo info = file.info();
            if ((!versionId.isEmpty() && !versionId.equals(info.versionId()))
                    || (onlyExpired && file.need().lastDay() >= tier.timing().today())) {
                return;
            }
            String reason = reasonToKeep(file, info, tier.timing().clock().instant());
            if (reason != null) {
                spared.increment();
                kept.accept(file.name().path() + " " + reason);
                return;
            }
            files.increment();
            bytes.add(info.sizeBytes());
            if (!dryRun && names.add(file.name()) && names.size() == AT_ONCE) {
                Tombstones.apply(tier, names);
                names.clear();
            }
        });
        Tombstones.apply(tier, names);
        return new Report(files.sum(), bytes.sum(), spared.sum(), dryRun);
    }

    private @Nullable String reasonToKeep(TierFile file, ObjectInfo info, Instant now) {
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

package io.onefold.server.internal.cli;

import io.onefold.objects.RetentionMode;
import io.onefold.server.internal.storage.Listing;
import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.storage.VersionName;
import io.onefold.server.internal.storage.VersionSummary;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Removes versions for good. A key's latest version goes last, and stays if an older one does, so that neither a lock nor
 * an interruption brings old content back as the current object.
 */
final class VersionRemoval {
    private final Terminal terminal;
    private final Storage storage;
    private final String bucket;
    private final boolean bypassGovernance;
    private final boolean dryRun;

    /** The latest versions of the keys whose older ones are still being listed. */
    private final Map<String, VersionSummary> waiting = new LinkedHashMap<>();

    private final Set<String> keysWithSpared = new HashSet<>();
    private long versions;
    private long markers;
    private long bytes;
    private long kept;

    /** {@code versions} does not count delete markers, and {@code kept} does. */
    record Totals(long versions, long markers, long bytes, long kept) {

        boolean isEmpty() {
            return versions + markers + kept == 0;
        }
    }

    VersionRemoval(Terminal terminal, Storage storage, String bucket, boolean bypassGovernance, boolean dryRun) {
        this.terminal = terminal;
        this.storage = storage;
        this.bucket = bucket;
        this.bypassGovernance = bypassGovernance;
        this.dryRun = dryRun;
    }

    Totals under(String prefix) throws IOException {
        return removeAll(pages -> storage.forAllVersions(bucket, prefix, pages));
    }

    Totals ofKey(String key) throws IOException {
        return removeAll(pages -> forPagesOf(key, pages));
    }

    private Totals removeAll(Listing.Source<VersionSummary> all) throws IOException {
        terminal.progress().forAll(dryRun ? "counting" : "removing", "versions", all, this::removePage);
        return finish();
    }

    /** Here the user has named the version, and so may well want the one before it back. */
    Totals ofVersion(String key, String versionId) throws IOException {
        forPagesOf(
                key,
                page -> remove(page.stream()
                        .filter(version -> version.versionId().equals(versionId))
                        .toList()));
        return finish();
    }

    private void forPagesOf(String key, Listing.Handler<VersionSummary> handler) throws IOException {
        String after = "";
        while (after != null) {
            Listing<VersionSummary> page = storage.versions(bucket, key, after);
            // A key sorts before every other key that starts with it.
            List<VersionSummary> own = page.entries().stream()
                    .filter(version -> version.key().equals(key))
                    .toList();
            if (!own.isEmpty()) {
                handler.accept(own);
            }
            after = own.size() == page.entries().size() ? page.next() : null;
        }
    }

    private void removePage(List<VersionSummary> page) throws IOException {
        page.stream().filter(VersionSummary::latest).forEach(latest -> waiting.put(latest.key(), latest));
        remove(page.stream().filter(version -> !version.latest()).toList());
        removeLatestExcept(page.getLast().key());
    }

    private Totals finish() throws IOException {
        removeLatestExcept("");
        return new Totals(versions, markers, bytes, kept);
    }

    private void removeLatestExcept(String unfinishedKey) throws IOException {
        List<VersionSummary> free = new ArrayList<>();
        for (VersionSummary latest : waiting.values()) {
            if (latest.key().equals(unfinishedKey)) {
                continue;
            }
            if (keysWithSpared.contains(latest.key())) {
                keep("version " + latest.versionId() + " of '" + latest.key()
                        + "' stays, or an older one would become current");
            } else {
                free.add(latest);
            }
        }
        remove(free);
        waiting.keySet().retainAll(Set.of(unfinishedKey));
        keysWithSpared.retainAll(Set.of(unfinishedKey));
    }

    private void remove(List<VersionSummary> batch) throws IOException {
        if (batch.isEmpty()) {
            return;
        }
        Map<VersionName, String> causes = new HashMap<>();
        if (dryRun) {
            batch.stream()
                    .filter(this::looksLocked)
                    .forEach(version -> causes.put(
                            version.name(),
                            "version " + version.versionId() + " of '" + version.key() + "' is locked"));
        } else {
            storage.deleteVersions(
                            bucket, batch.stream().map(VersionSummary::name).toList(), bypassGovernance)
                    .spared()
                    .forEach(spared -> causes.put(spared.name(), spared.cause()));
        }
        for (VersionSummary version : batch) {
            String cause = causes.get(version.name());
            if (cause != null) {
                boolean canBypass =
                        version.retention() == RetentionMode.GOVERNANCE && !version.legalHold() && !bypassGovernance;
                keep(cause + (canBypass ? "; --bypass-governance overrides that" : ""));
                keysWithSpared.add(version.key());
            } else if (version.deleteMarker()) {
                markers++;
            } else {
                versions++;
                bytes += version.sizeBytes();
            }
        }
    }

    /** Only for a dry run. In a real one the store decides. */
    private boolean looksLocked(VersionSummary version) {
        boolean retained =
                version.retainUntil() != null && version.retainUntil().isAfter(Instant.now());
        return version.legalHold()
                || (retained && !(bypassGovernance && version.retention() == RetentionMode.GOVERNANCE));
    }

    private void keep(String cause) {
        kept++;
        terminal.say("not removed: " + cause);
    }
}

package io.onefold.tiering.internal.job;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.Bytes;
import io.onefold.tiering.internal.cloud.MissingObjectException;
import io.onefold.tiering.internal.cost.Need;
import io.onefold.tiering.internal.format.Catalog;
import io.onefold.tiering.internal.format.FileName;
import io.onefold.tiering.internal.format.Manifest;
import io.onefold.tiering.internal.format.ManifestFile;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.format.Vault;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** Reads the catalog beside jobs, which delete the pages that they replace. */
public final class FileFinder {
    private static final int CACHED_FILES = 1 << 14;

    private final Vault vault;
    private final ManifestFile manifest;
    private final Cache<String, List<TierFile>> pages = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(CACHED_FILES)
            .<String, List<TierFile>>weigher((name, files) -> files.size())
            .build();
    private final AtomicLong looks = new AtomicLong();
    private final AtomicReference<Look> seen = new AtomicReference<>(new Look(0, Catalog.EMPTY));

    /** Looks are numbered as they begin, so that a slow answer cannot replace a later one. */
    private record Look(long number, Catalog catalog) {}

    /** Takes a file, and returns whether to go on. */
    public interface Visitor {
        boolean visit(TierFile file) throws IOException;
    }

    FileFinder(Vault vault, ManifestFile manifest) {
        this.vault = vault;
        this.manifest = manifest;
    }

    /** Makes later answers at least as new as the tier was when it was called. */
    public Manifest refresh() throws IOException {
        long number = looks.incrementAndGet();
        Manifest now = manifest.read();
        seen.updateAndGet(old ->
                old.number > number ? old : new Look(number, now.contents().catalog()));
        return now;
    }

    /** The file as of the last refresh, or later. */
    public Optional<TierFile> find(FileName name) throws IOException {
        List<TierFile> page = pageFrom(name, true);
        return page.isEmpty() || !page.getFirst().name().equals(name) ? Optional.empty() : Optional.of(page.getFirst());
    }

    /** The same for a version that has moved. A salvage may have changed its id or its bucket's name, but never its reference. */
    public Optional<TierFile> findMoved(FileName name) throws IOException {
        Optional<TierFile> exact = find(name);
        if (exact.isPresent()) {
            return exact;
        }
        List<TierFile> page = pageFrom(FileName.before(name.site(), "", ""), false);
        while (!page.isEmpty() && page.getFirst().name().site().equals(name.site())) {
            FileName next = page.getFirst().name();
            FileName inThatBucket = FileName.before(name.site(), next.bucket(), name.key());
            if (!next.hasKeyOf(inThatBucket)) {
                page = pageFrom(
                        next.compareTo(inThatBucket) < 0
                                ? inThatBucket
                                : FileName.before(name.site(), next.bucket() + '\0', ""),
                        false);
            } else if (next.reference().equals(name.reference())) {
                return Optional.of(page.getFirst());
            } else {
                page = pageFrom(next, false);
            }
        }
        return Optional.empty();
    }

    /** Visits the files from that name on, in order. Each that is in the tier all the while is visited once. */
    public void scan(FileName from, Visitor visitor) throws IOException {
        refresh();
        for (List<TierFile> page = pageFrom(from, true);
                !page.isEmpty();
                page = pageFrom(page.getLast().name(), false)) {
            for (TierFile file : page) {
                if (!visitor.visit(file)) {
                    return;
                }
            }
        }
    }

    /** The files from that name on, up to the end of a page. It is empty only if there are none. */
    private List<TierFile> pageFrom(FileName from, boolean inclusive) throws IOException {
        while (true) {
            Catalog catalog = seen.get().catalog;
            try {
                for (int number = catalog.pageOf(from); number < catalog.pages().size(); number++) {
                    List<TierFile> files = page(catalog.pages().get(number).name());
                    int found = Collections.binarySearch(
                            files,
                            new TierFile(from, Need.NONE, Bytes.EMPTY, List.of(), 0, 0, 0),
                            Comparator.comparing(TierFile::name));
                    int start = found < 0 ? -found - 1 : inclusive ? found : found + 1;
                    if (start < files.size()) {
                        return files.subList(start, files.size());
                    }
                }
                return List.of();
            } catch (MissingObjectException e) {
                if (refresh().contents().catalog().equals(catalog)) {
                    throw new CorruptDataException("the tier's catalog is damaged: " + e.getMessage(), e);
                }
            }
        }
    }

    private List<TierFile> page(String name) throws IOException {
        List<TierFile> files = pages.getIfPresent(name);
        if (files == null) {
            files = Catalog.read(vault, name);
            pages.put(name, files);
        }
        return files;
    }
}

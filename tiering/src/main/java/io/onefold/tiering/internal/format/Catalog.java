package io.onefold.tiering.internal.format;

import io.onefold.core.internal.format.ByteSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The files that are ready, in order, in pages that the manifest lists. A change rewrites only the pages that it touches. */
public record Catalog(List<Page> pages) {
    public static final Catalog EMPTY = new Catalog(List.of());

    private static final int PAGE_FILES = 2048;

    /** A page has the files from its {@code first} up to the next page's. */
    public record Page(String name, FileName first) {
        static final Coding<Page> CODING = new Coding<>(
                (page, sink) -> page.first.writeTo(sink.text(page.name)),
                source -> new Page(source.text(), FileName.readFrom(source)));
    }

    public static List<TierFile> read(Vault vault, String page) throws IOException {
        return TierFile.CODING.readAll(vault.get(page));
    }

    public static void write(Vault vault, String page, List<TierFile> files) throws IOException {
        vault.put(page, TierFile.CODING.writeAll(files, new ByteSink()));
    }

    /** The number of the page where that file is or would be. There may be no pages. */
    public int pageOf(FileName name) {
        int found = Collections.binarySearch(pages, new Page("", name), Comparator.comparing(Page::first));
        return found >= 0 ? found : Math.max(0, -found - 2);
    }

    public List<String> names() {
        return pages.stream().map(Page::name).toList();
    }

    /** Puts files in the place of any with their names, and removes those that map to nothing. */
    public Catalog edit(Vault vault, NavigableMap<FileName, Optional<TierFile>> changes, Supplier<String> newName)
            throws IOException {
        List<Page> edited = new ArrayList<>();
        for (int number = 0; number < Math.max(1, pages.size()); number++) {
            SortedMap<FileName, Optional<TierFile>> here =
                    number == 0 ? changes : changes.tailMap(pages.get(number).first);
            here = number + 1 < pages.size() ? here.headMap(pages.get(number + 1).first) : here;
            if (here.isEmpty()) {
                pages.stream().skip(number).limit(1).forEach(edited::add);
                continue;
            }
            Map<FileName, TierFile> files = new TreeMap<>();
            if (!pages.isEmpty()) {
                read(vault, pages.get(number).name).forEach(file -> files.put(file.name(), file));
            }
            here.forEach((name, file) -> files.compute(name, (same, old) -> file.orElse(null)));
            writePages(vault, List.copyOf(files.values()), newName, edited);
        }
        return new Catalog(edited);
    }

    private static void writePages(Vault vault, List<TierFile> files, Supplier<String> newName, List<Page> into)
            throws IOException {
        long count = Math.ceilDiv(files.size(), PAGE_FILES);
        for (int number = 0; number < count; number++) {
            List<TierFile> part = files.subList(
                    (int) ((long) number * files.size() / count), (int) ((number + 1L) * files.size() / count));
            Page page = new Page(newName.get(), part.getFirst().name());
            write(vault, page.name, part);
            into.add(page);
        }
    }
}

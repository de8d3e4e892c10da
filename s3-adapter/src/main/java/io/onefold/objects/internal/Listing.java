package io.onefold.objects.internal;

import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.Page;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.table.Scan;
import io.onefold.objects.internal.table.View;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A page of one section's entries, where each common prefix costs one seek however many keys it stands for. */
record Listing<T>(List<T> entries, List<String> commonPrefixes, boolean truncated, String last) implements Page<T> {

    interface Decode<T> {
        T apply(Entry entry) throws IOException;
    }

    /** The entries from a page's start on. */
    interface Source<T> {
        @Nullable
        Entry next() throws IOException;

        /** Decodes the entry that came last. */
        T decode(Entry entry) throws IOException;

        /** Passes all the names with this prefix. */
        void skip(String prefix) throws IOException;
    }

    private record Section<T>(Names names, Scan scan, Decode<T> decoder) implements Source<T> {
        @Override
        public @Nullable Entry next() throws IOException {
            return scan.next();
        }

        @Override
        public T decode(Entry entry) throws IOException {
            return decoder.apply(entry);
        }

        @Override
        public void skip(String prefix) throws IOException {
            scan.skipTo(Keys.pastPrefix(names.prefix(prefix)));
        }
    }

    Listing {
        entries = List.copyOf(entries);
        commonPrefixes = List.copyOf(commonPrefixes);
    }

    /**
     * Reads the page that the query asks for.
     *
     * @param afterSuffix if not empty, the page also holds the start-after name's entries that follow this suffix
     */
    static <T> Listing<T> of(View view, Names names, ListQuery query, String afterSuffix, Decode<T> decode)
            throws IOException {
        Scan scan = view.scan(names.prefix(query.prefix()), start(names, query, afterSuffix));
        return of(query, new Section<>(names, scan, decode));
    }

    static <T> Listing<T> of(ListQuery query, Source<T> scan) throws IOException {
        List<T> entries = new ArrayList<>();
        List<String> prefixes = new ArrayList<>();
        if (query.limit() == 0) {
            return new Listing<>(entries, prefixes, false, "");
        }
        String last = "";
        Entry entry = scan.next();
        for (; entry != null && entries.size() + prefixes.size() < query.limit(); entry = scan.next()) {
            last = Names.nameOf(entry.key());
            String common = commonPrefix(last, query);
            if (common.isEmpty()) {
                entries.add(scan.decode(entry));
            } else {
                last = common;
                prefixes.add(common);
                scan.skip(common);
            }
        }
        return new Listing<>(entries, prefixes, entry != null, last);
    }

    static byte[] start(Names names, ListQuery query, String afterSuffix) throws ObjectStoreException {
        for (String text : List.of(query.prefix(), query.delimiter(), query.startAfter(), afterSuffix)) {
            Rules.checkText(text, "a listing's prefix, delimiter or marker");
        }
        String after = query.startAfter();
        String common = commonPrefix(after, query);
        if (!common.isEmpty()) {
            // This prefix does not come after the marker, so an earlier page had it.
            return Keys.pastPrefix(names.prefix(common));
        }
        return afterSuffix.isEmpty() ? Keys.pastPrefix(names.key(after)) : names.key(after, afterSuffix + '\0');
    }

    /** Empty if the name is listed as itself. */
    static String commonPrefix(String name, ListQuery query) {
        String delimiter = query.delimiter();
        int at = delimiter.isEmpty() || !name.startsWith(query.prefix())
                ? -1
                : name.indexOf(delimiter, query.prefix().length());
        return at < 0 ? "" : name.substring(0, at + delimiter.length());
    }
}

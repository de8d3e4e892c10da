package io.onefold.server.internal.storage;

import io.onefold.objects.Page;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One page of buckets, objects, versions or users.
 *
 * @param next what the next page starts after, or null on the last page
 */
public record Listing<T>(List<T> entries, @Nullable String next) {

    /** Takes the entries of one page. */
    public interface Handler<T> {
        void accept(List<T> entries) throws IOException;
    }

    /** Hands over all of a listing, a page at a time. */
    public interface Source<T> {
        void forAll(Handler<T> handler) throws IOException;
    }

    interface Pager<T> {
        Listing<T> pageAfter(String after) throws IOException;
    }

    static <T, S> Listing<S> of(Page<T> page, Function<T, S> summary) {
        return new Listing<>(page.entries().stream().map(summary).toList(), page.truncated() ? page.last() : null);
    }

    static <T> void forAll(Pager<T> source, Handler<T> handler) throws IOException {
        String after = "";
        while (after != null) {
            Listing<T> page = source.pageAfter(after);
            if (!page.entries.isEmpty()) {
                handler.accept(page.entries);
            }
            after = page.next;
        }
    }
}

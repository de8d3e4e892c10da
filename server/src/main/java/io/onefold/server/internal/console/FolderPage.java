package io.onefold.server.internal.console;

import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.Page;
import io.onefold.server.internal.storage.VersionSummary;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A page of what lies directly under a prefix.
 *
 * @param folders the longer prefixes, each up to its next slash
 * @param entries the newest version of each key
 * @param next what the next page starts after, or null on the last page
 */
public record FolderPage(
        List<String> folders,
        List<VersionSummary> entries,
        @Nullable String next) {
    private static final int ROWS = 200;

    /** With {@code deleted}, it also has the keys whose newest version is a delete marker, and their folders. */
    public static FolderPage of(ObjectStore objects, String bucket, String prefix, String after, boolean deleted)
            throws IOException {
        ListQuery query = ListQuery.all()
                .withPrefix(prefix)
                .withDelimiter("/")
                .withStartAfter(after)
                .withLimit(ROWS);
        return deleted
                ? of(objects.listVersions(bucket, query, ""), VersionSummary::of)
                : of(objects.list(bucket, query), info -> VersionSummary.of(info, true));
    }

    private static <T> FolderPage of(Page<T> page, Function<T, VersionSummary> summary) {
        return new FolderPage(
                page.commonPrefixes(),
                page.entries().stream()
                        .map(summary)
                        .filter(VersionSummary::latest)
                        .toList(),
                page.truncated() ? page.last() : null);
    }
}

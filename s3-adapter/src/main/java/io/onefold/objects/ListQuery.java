package io.onefold.objects;

/** Which page of a listing to give. It is immutable; an empty string means that a setting is not in use. */
public final class ListQuery {
    private static final ListQuery ALL = new ListQuery("", "", "", Limits.MAX_PAGE_ENTRIES);

    private final String prefix;
    private final String delimiter;
    private final String startAfter;
    private final int limit;

    private ListQuery(String prefix, String delimiter, String startAfter, int limit) {
        this.prefix = prefix;
        this.delimiter = delimiter;
        this.startAfter = startAfter;
        this.limit = limit;
    }

    /** The first page of everything. */
    public static ListQuery all() {
        return ALL;
    }

    /** Only the keys that start with {@code prefix}. */
    public ListQuery withPrefix(String prefix) {
        return new ListQuery(prefix, delimiter, startAfter, limit);
    }

    /** Rolls up the keys that hold {@code delimiter} after the prefix into common prefixes, which end with it. */
    public ListQuery withDelimiter(String delimiter) {
        return new ListQuery(prefix, delimiter, startAfter, limit);
    }

    /** Only the keys and common prefixes that come after {@code startAfter}. */
    public ListQuery withStartAfter(String startAfter) {
        return new ListQuery(prefix, delimiter, startAfter, limit);
    }

    /** At most {@code limit} entries and common prefixes, and never more than {@link Limits#MAX_PAGE_ENTRIES}. */
    public ListQuery withLimit(int limit) {
        if (limit < 0) {
            throw new IllegalArgumentException("a listing's limit must not be negative: " + limit);
        }
        return new ListQuery(prefix, delimiter, startAfter, Math.min(limit, Limits.MAX_PAGE_ENTRIES));
    }

    /** See {@link #withPrefix}. */
    public String prefix() {
        return prefix;
    }

    /** See {@link #withDelimiter}. */
    public String delimiter() {
        return delimiter;
    }

    /** See {@link #withStartAfter}. */
    public String startAfter() {
        return startAfter;
    }

    /** See {@link #withLimit}. */
    public int limit() {
        return limit;
    }
}

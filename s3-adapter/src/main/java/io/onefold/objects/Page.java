package io.onefold.objects;

import java.util.List;

/** One page of a listing, taken at one moment. Only Onefold implements this interface. */
public interface Page<T> {

    /** The entries, in order. */
    List<T> entries();

    /** The prefixes that stand for keys which hold the delimiter, in order. Each counts once against the limit. */
    List<String> commonPrefixes();

    /** Whether anything follows this page. With a limit of 0 this is false, as in S3. */
    boolean truncated();

    /**
     * The last key, common prefix, bucket name or part number on this page, or empty if there is none. The next page
     * {@linkplain ListQuery#withStartAfter starts after} it.
     */
    String last();
}

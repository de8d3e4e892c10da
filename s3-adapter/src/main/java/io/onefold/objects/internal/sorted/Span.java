package io.onefold.objects.internal.sorted;

import org.jspecify.annotations.Nullable;

/** The keys from {@code from} up to {@code end}, where null is after every key. */
@SuppressWarnings("ArrayRecordComponent") // Spans are never compared.
public record Span(byte[] from, byte @Nullable [] end) {
    public static final Span ALL = new Span(Keys.first(), null);

    public static Span ofKey(byte[] key) {
        return new Span(key, Keys.next(key));
    }

    public static Span ofPrefix(byte[] prefix) {
        return new Span(prefix, Keys.pastPrefix(prefix));
    }

    public boolean holds(byte[] key) {
        return !Keys.before(key, from) && Keys.before(key, end);
    }

    public boolean overlaps(byte[] otherFrom, byte @Nullable [] otherEnd) {
        return Keys.before(otherFrom, end) && Keys.before(from, otherEnd);
    }

    public boolean covers(byte[] otherFrom, byte @Nullable [] otherEnd) {
        return !Keys.before(otherFrom, from) && (end == null || (otherEnd != null && !Keys.before(end, otherEnd)));
    }
}

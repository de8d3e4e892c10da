package io.onefold.objects;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What must be true of the object that a write replaces or removes. It is checked atomically with the write. */
public final class Precondition {
    private static final Precondition NONE = new Precondition(false, current -> true);
    private static final Precondition ABSENT = new Precondition(false, current -> false);
    private static final Precondition PRESENT = new Precondition(true, current -> true);

    private final boolean needsObject;
    private final Predicate<ObjectInfo> accepts;

    private Precondition(boolean needsObject, Predicate<ObjectInfo> accepts) {
        this.needsObject = needsObject;
        this.accepts = accepts;
    }

    /** Always true. */
    public static Precondition none() {
        return NONE;
    }

    /** No object has the key: {@code If-None-Match: *}. */
    public static Precondition ifAbsent() {
        return ABSENT;
    }

    /** An object has the key: {@code If-Match: *}. If none has, a write fails with {@code NO_SUCH_KEY}, as in S3. */
    public static Precondition ifPresent() {
        return PRESENT;
    }

    /** Like {@link #ifPresent}, and the object has one of these ETags, which have no quotes: {@code If-Match}. */
    public static Precondition ifMatch(String... etags) {
        List<String> accepted = List.of(etags);
        return new Precondition(true, current -> accepted.contains(current.etag()));
    }

    /** No object has the key, or it has none of these ETags: {@code If-None-Match}. */
    public static Precondition ifNoneMatch(String... etags) {
        List<String> refused = List.of(etags);
        return new Precondition(false, current -> !refused.contains(current.etag()));
    }

    /** Like {@link #ifPresent}, and the object passes a test, which is held to the rules of a {@link Change}. */
    public static Precondition ifSatisfies(Predicate<ObjectInfo> test) {
        return new Precondition(true, test);
    }

    /** Both this and {@code other}. */
    public Precondition and(Precondition other) {
        return new Precondition(needsObject || other.needsObject, accepts.and(other.accepts));
    }

    /** Whether this is true of the object that has the key now, if any. */
    public boolean holds(Optional<? extends ObjectInfo> current) {
        return current.isPresent() ? accepts.test(current.get()) : !needsObject;
    }
}

package io.onefold.tiering.internal.cloud;

import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The objects under one prefix of a bucket. It is safe for many threads, and has already retried whatever it throws. */
public interface Cloud extends AutoCloseable {
    record Listed(String name, long sizeBytes, Instant modified) {}

    /** An object, and what tells it from each other version of itself. */
    record Tagged(Bytes content, String tag) {}

    /** Throws {@link MissingObjectException} if there is none, as do the other reads. */
    Tagged get(String name) throws IOException;

    /** A range, of which less comes back if the object ends sooner. */
    Bytes get(String name, long offset, int length) throws IOException;

    /** The last bytes, or all if there are fewer. */
    Bytes tail(String name, int length) throws IOException;

    /** An empty class is the bucket's default. */
    void put(String name, Bytes content, String storageClass, Throttle throttle) throws IOException;

    /**
     * Writes an object if it has that tag or, for null, does not exist. False may also mean that this very write succeeded,
     * and was repeated because its answer was lost.
     */
    boolean replace(String name, @Nullable String tag, Bytes content) throws IOException;

    /** Hands over the objects whose names start so, a page at a time. */
    void list(String prefix, Sink<List<Listed>> pages) throws IOException;

    /** Names that do not exist are no error. */
    void delete(List<String> names) throws IOException;

    default void deleteAll(String prefix, Predicate<Listed> which) throws IOException {
        list(
                prefix,
                page -> delete(page.stream().filter(which).map(Listed::name).toList()));
    }

    /** For where a listing is known to be short. */
    default List<Listed> list(String prefix) throws IOException {
        List<Listed> all = new ArrayList<>();
        list(prefix, all::addAll);
        return all;
    }

    /** An object's name as a message should give it. */
    String describe(String name);

    @Override
    void close();
}

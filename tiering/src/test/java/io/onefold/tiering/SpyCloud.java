package io.onefold.tiering;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.work.Task;
import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.cloud.Sink;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.cloud.Throttle;
import io.onefold.tiering.internal.format.Ids;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** A process's view of a prefix, which a test can watch, hold up or cut off. The servers here have one class, so it only notes that. */
final class SpyCloud implements Cloud {
    /** The process has died. Nothing may catch this to clean up, and no later request of it arrives. */
    static final class Crash extends Error {
        private static final long serialVersionUID = 1;
    }

    interface Hook {
        void run(String verb, String name) throws IOException;
    }

    final AtomicLong requests = new AtomicLong();
    final LongAdder containerBytesRead = new LongAdder();
    final Map<String, String> classes;
    volatile long requestsToLive = Long.MAX_VALUE;
    volatile Hook before = (verb, name) -> {};
    volatile Hook after = (verb, name) -> {};

    private final Cloud whole;
    private final String prefix;

    SpyCloud(Cloud whole, String prefix) {
        this(whole, prefix, new ConcurrentHashMap<>());
    }

    private SpyCloud(Cloud whole, String prefix, Map<String, String> classes) {
        this.whole = whole;
        this.prefix = prefix;
        this.classes = classes;
    }

    /** The same objects, for another process. */
    SpyCloud another() {
        return new SpyCloud(whole, prefix, classes);
    }

    /** A new prefix with the same objects. */
    SpyCloud copy() throws IOException {
        SpyCloud copy = Buckets.forManyRequests();
        Threads.forEach(
                names(""),
                4,
                name -> copy.overwrite(name, whole.get(prefix + name).content()));
        return copy;
    }

    List<String> names(String start) throws IOException {
        return whole.list(prefix + start).stream()
                .map(object -> object.name().substring(prefix.length()))
                .toList();
    }

    long bytes(String start) throws IOException {
        return whole.list(prefix + start).stream().mapToLong(Listed::sizeBytes).sum();
    }

    void overwrite(String name, Bytes content) throws IOException {
        whole.put(prefix + name, content, "", Throttle.NONE);
    }

    private <T> T request(String verb, String name, Task.Work<T> work) throws IOException {
        long number = requests.incrementAndGet();
        if (number > requestsToLive) {
            throw new Crash();
        }
        before.run(verb, name);
        T result = work.call();
        after.run(verb, name);
        if (number == requestsToLive) {
            throw new Crash();
        }
        return result;
    }

    private Bytes counted(String name, Bytes bytes) {
        containerBytesRead.add(name.startsWith(Ids.DATA) ? bytes.length() : 0);
        return bytes;
    }

    @Override
    public Tagged get(String name) throws IOException {
        Tagged found = request("get", name, () -> whole.get(prefix + name));
        counted(name, found.content());
        return found;
    }

    @Override
    public Bytes get(String name, long offset, int length) throws IOException {
        return counted(name, request("get", name, () -> whole.get(prefix + name, offset, length)));
    }

    @Override
    public Bytes tail(String name, int length) throws IOException {
        return counted(name, request("get", name, () -> whole.tail(prefix + name, length)));
    }

    @Override
    public void put(String name, Bytes content, String storageClass, Throttle throttle) throws IOException {
        request("put", name, () -> {
            assertThat(classes.put(name, storageClass))
                    .as("the first write of %s", name)
                    .isNull();
            whole.put(prefix + name, content, "", throttle);
            return true;
        });
    }

    @Override
    public boolean replace(String name, String tag, Bytes content) throws IOException {
        return request("replace", name, () -> whole.replace(prefix + name, tag, content));
    }

    @Override
    public void list(String start, Sink<List<Listed>> pages) throws IOException {
        pages.accept(request("list", start, () -> whole.list(prefix + start)).stream()
                .map(object ->
                        new Listed(object.name().substring(prefix.length()), object.sizeBytes(), object.modified()))
                .toList());
    }

    @Override
    public void delete(List<String> names) throws IOException {
        if (!names.isEmpty()) {
            request("delete", names.getFirst(), () -> {
                whole.delete(names.stream().map(name -> prefix + name).toList());
                return true;
            });
        }
    }

    @Override
    public String describe(String name) {
        return whole.describe(prefix + name);
    }

    @Override
    public void close() {}
}

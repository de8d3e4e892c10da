package io.onefold.server.internal.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.internal.work.Task;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.OpenObject;
import io.onefold.objects.Precondition;
import io.onefold.objects.WriteOptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The objects of one bucket, in the table that all nodes share. */
final class BucketObjects extends Names {
    private static final String BUCKET = "bucket";

    /** With its deletion, each is two of the changes that a node needs for a range of its own. */
    private static final int FLOOD_KEYS_PER_NODE = 34;

    boolean create(Node.Server server) throws IOException {
        server.objects().createBucket(BUCKET);
        return true;
    }

    /** Writes and deletes so many other keys that the next merge has several parts, and divides the ranges anew. */
    boolean flood(Node.Server server) throws IOException {
        List<String> keys = IntStream.range(
                        0,
                        FLOOD_KEYS_PER_NODE
                                * server.control().layout().members().size())
                .mapToObj(number -> ALL.get(number % ALL.size()) + number)
                .toList();
        List<CompletableFuture<ObjectInfo>> puts = keys.stream()
                .map(key -> server.life()
                        .submit("flood", () -> server.objects().put(BUCKET, key, InputStream.nullInputStream())))
                .toList();
        for (CompletableFuture<ObjectInfo> put : puts) {
            Task.await(put);
        }
        server.objects().deleteAll(BUCKET, keys);
        return letGo(server);
    }

    /** Looks at a key, and replaces it if it has not changed. */
    boolean putIfUnchanged(Node.Server server, String name, byte[] bytes, Runnable meanwhile) throws IOException {
        History.Call look = history(name).read("head");
        String seen = orElse(() -> server.objects().head(BUCKET, name).etag(), "");
        look.saw(seen);
        meanwhile.run();
        History.Call call = history(name).write("put if '" + seen + "'", seen::equals, digest(bytes));
        WriteOptions options = WriteOptions.defaults()
                .withPrecondition(seen.isEmpty() ? Precondition.ifAbsent() : Precondition.ifMatch(seen));
        boolean replaced =
                orElse(() -> server.objects().put(BUCKET, name, new ByteArrayInputStream(bytes), options), null)
                        != null;
        if (replaced) {
            call.end();
        } else {
            call.saw("another", value -> !value.equals(seen));
        }
        return replaced;
    }

    private static <T> T orElse(Task.Work<T> request, T ifRefused) throws IOException {
        try {
            return request.call();
        } catch (ObjectStoreException e) {
            assertThat(e.reason())
                    .isIn(ObjectStoreException.Reason.NO_SUCH_KEY, ObjectStoreException.Reason.PRECONDITION_FAILED);
            return ifRefused;
        }
    }

    @Override
    boolean copy(Node.Server server, String from, String to, Timeline.Work meanwhile) throws IOException {
        History.Call look = history(from).read("copy");
        try (OpenObject source = orElse(() -> server.objects().get(BUCKET, from), null)) {
            look.saw(source == null ? "" : source.info().etag());
            if (source != null && !from.equals(to)) {
                meanwhile.run();
                History.Call call =
                        history(to).write("copy", value -> true, source.info().etag());
                server.objects().copy(source, BUCKET, to, WriteOptions.defaults());
                call.end();
            }
            return true;
        }
    }

    @Override
    boolean list(Node.Server server) throws IOException {
        Map<String, History.Call> calls = new TreeMap<>();
        ALL.forEach(name -> calls.put(name, history(name).read("list")));
        Map<String, String> found = server.objects().list(BUCKET, ListQuery.all()).entries().stream()
                .collect(Collectors.toMap(ObjectInfo::key, ObjectInfo::etag));
        calls.forEach((name, call) -> call.saw(found.getOrDefault(name, "")));
        return true;
    }

    /** Also those that an interrupted flood has left. */
    boolean deleteAll(Node.Server server) throws IOException {
        server.objects()
                .deleteAll(
                        BUCKET,
                        server.objects().list(BUCKET, ListQuery.all()).entries().stream()
                                .map(ObjectInfo::key)
                                .toList());
        return letGo(server);
    }

    @Override
    boolean letGo(Node.Server server) throws IOException {
        server.objects().merge();
        return true;
    }

    @Override
    void store(Node.Server server, String name, byte[] bytes) throws IOException {
        server.objects().put(BUCKET, name, new ByteArrayInputStream(bytes));
    }

    @Override
    boolean remove(Node.Server server, String name) throws IOException {
        return server.objects().delete(BUCKET, name);
    }

    @Override
    byte[] load(Node.Server server, String name, Runnable meanwhile) throws IOException {
        try (OpenObject object = orElse(() -> server.objects().get(BUCKET, name), null)) {
            if (object == null) {
                return null;
            }
            meanwhile.run();
            try (InputStream in = object.read()) {
                byte[] bytes = in.readAllBytes();
                assertThat(digest(bytes)).isEqualTo(object.info().etag());
                return bytes;
            }
        }
    }
}

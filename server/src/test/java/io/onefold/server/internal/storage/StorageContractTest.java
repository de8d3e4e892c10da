package io.onefold.server.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.objects.Limits;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.server.Fixtures;
import io.onefold.server.Node;
import io.onefold.server.internal.admin.RemoteStorage;
import io.onefold.server.internal.node.DataFolders;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What a command may expect of a store, whoever holds it. */
@ParameterizedClass
@EnumSource(Fixtures.Holder.class)
class StorageContractTest {
    private final Fixtures.Holder holder;
    private Node node;
    private Storage storage;

    StorageContractTest(Fixtures.Holder holder) {
        this.holder = holder;
    }

    @BeforeEach
    void open(@TempDir Path store) throws IOException {
        node = holder == Fixtures.Holder.SERVER ? Fixtures.startNode(store) : null;
        storage = node == null
                ? Fixtures.openStorage(store)
                : RemoteStorage.connect(DataFolders.of(store)).orElseThrow();
        storage.ensureBucket("bucket");
    }

    @AfterEach
    void close() throws IOException {
        try (Node server = node) {
            storage.close();
        }
    }

    @Test
    void givesBackBytesAndMetadata() throws Exception {
        Map<String, String> metadata = Map.of("mtime", "1.5", "a&b", "=+ \u00e9\u007f");
        for (int sizeBytes : new int[] {0, 1, 4096, 3_000_001}) {
            byte[] bytes = Fixtures.randomBytes(sizeBytes, sizeBytes);
            ObjectSummary stored = storage.put("bucket", "key", new ByteArrayInputStream(bytes), metadata);

            assertThat(stored.sizeBytes()).isEqualTo(sizeBytes);
            assertThat(stored.metadata()).isEqualTo(metadata);
            assertThat(stored.etag())
                    .isEqualTo(HexFormat.of()
                            .formatHex(MessageDigest.getInstance("MD5").digest(bytes)));
            try (Download download = storage.get("bucket", "key")) {
                assertThat(download.object()).isEqualTo(stored);
                assertThat(download.body().readAllBytes()).isEqualTo(bytes);
            }
        }
    }

    @Test
    void keysAreOpaque() throws IOException {
        List<String> keys = List.of(
                "\0\r\n",
                " a+b%20",
                "../..",
                "/",
                "a//b/./",
                "x?y=1&key=z#",
                "\u00e9\uD83D\uDE00",
                "\u4e2d".repeat(341));
        for (String key : keys) {
            put(key, key);
        }
        assertThat(keys("")).containsExactlyElementsOf(keys);
        for (String key : keys) {
            assertThat(read(key)).isEqualTo(key);
        }
        assertThat(storage.delete("bucket", keys)).isEqualTo(keys.size());
        assertThat(keys("")).isEmpty();
    }

    @Test
    void listsAcrossPages() throws IOException {
        List<String> keys = IntStream.rangeClosed(0, Limits.MAX_PAGE_ENTRIES)
                .mapToObj(i -> "in/" + (10_000 + i))
                .toList();
        try (ExecutorService threads = Executors.newFixedThreadPool(32)) {
            for (String key : keys) {
                var unused = threads.submit(() -> put(key, ""));
            }
        }
        put("in", "");
        put("out/0", "");

        assertThat(keys("in/")).isEqualTo(keys);
    }

    @Test
    void aBodyThatFailsStoresNothing() throws IOException {
        put("key", "earlier");
        for (int sizeBytes : new int[] {0, 10, 2 << 20}) {
            IOException failure = new IOException("the source broke");
            InputStream body = Fixtures.failingAfter(Fixtures.randomBytes(1, sizeBytes), failure);

            assertThatThrownBy(() -> storage.put("bucket", "key", body, Map.of()))
                    .isSameAs(failure);
            assertThat(read("key")).isEqualTo("earlier");
        }
    }

    @Test
    void refusalsKeepTheirReason() throws IOException {
        put("key", "content");
        InputStream large = new ByteArrayInputStream(new byte[32 << 20]);

        assertRefused(Reason.NO_SUCH_KEY, () -> storage.get("bucket", "missing"));
        assertRefused(Reason.NO_SUCH_BUCKET, () -> storage.objects("missing", "", ""));
        assertRefused(Reason.NO_SUCH_BUCKET, () -> storage.put("missing", "key", large, Map.of()));
        assertRefused(Reason.KEY_TOO_LONG, () -> put("k".repeat(1025), ""));
        assertRefused(Reason.INVALID_BUCKET_NAME, () -> storage.ensureBucket("No"));
        assertRefused(Reason.BUCKET_NOT_EMPTY, () -> storage.deleteBucket("bucket"));
    }

    @Test
    void countsBucketsAndBytes() throws IOException {
        byte[] bytes = Fixtures.randomBytes(2, 2 << 20);
        storage.ensureBucket("other");
        storage.ensureBucket("other");
        storage.ensureBucket("empty");
        storage.put("bucket", "a", new ByteArrayInputStream(bytes), Map.of());
        storage.put("other", "b", new ByteArrayInputStream(bytes), Map.of());
        storage.deleteBucket("empty");

        Usage usage = storage.usage();
        assertThat(usage.buckets()).isEqualTo(2);
        assertThat(usage.objects()).isEqualTo(2);
        assertThat(usage.givenBytes()).isEqualTo(2L * bytes.length);
        assertThat(usage.uniqueBytes()).isBetween((long) bytes.length, bytes.length + 65_536L);
        assertThat(usage.storedBytes()).isGreaterThan(bytes.length);
        assertThat(storage.bucket("other").givenBytes()).isEqualTo(bytes.length);
        assertThat(storage.buckets("").entries())
                .extracting(BucketSummary::name)
                .containsExactly("bucket", "other");
    }

    private static void assertRefused(Reason reason, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        ObjectStoreException.class, e -> assertThat(e.reason()).isEqualTo(reason));
    }

    private ObjectSummary put(String key, String content) throws IOException {
        return storage.put("bucket", key, new ByteArrayInputStream(content.getBytes(UTF_8)), Map.of());
    }

    private String read(String key) throws IOException {
        try (Download download = storage.get("bucket", key)) {
            return new String(download.body().readAllBytes(), UTF_8);
        }
    }

    private List<String> keys(String prefix) throws IOException {
        List<String> keys = new ArrayList<>();
        storage.forAllObjects("bucket", prefix, page -> page.forEach(object -> keys.add(object.key())));
        return keys;
    }
}

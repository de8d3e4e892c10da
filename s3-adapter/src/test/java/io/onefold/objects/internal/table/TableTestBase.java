package io.onefold.objects.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.Session;
import io.onefold.objects.SpyStore;
import io.onefold.objects.internal.sorted.Entry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a store, on which it opens a table of text. */
abstract class TableTestBase {
    static final TableSettings TINY = new TableSettings(4, 6000, 4000, 2, Duration.ofDays(1));

    SpyStore spy;
    Table table;

    @BeforeEach
    void openStore(@TempDir Path directory) throws IOException {
        spy = new SpyStore(directory);
    }

    @AfterEach
    void closeStore() throws IOException {
        if (table != null) {
            table.close();
        }
        spy.close();
    }

    void open(TableSettings settings) throws IOException {
        if (table != null) {
            table.close();
        }
        table = Table.open(spy.store(), settings);
    }

    String put(String key, String value) throws IOException {
        return table.write(transaction -> {
            transaction.put(entry(key, value));
            return key;
        });
    }

    Map<String, String> contents() throws IOException {
        try (Session session = table.session()) {
            return scan(table.view(session), "", "");
        }
    }

    /** What a crash would leave. */
    TableState storedState() throws IOException {
        try (Session session = spy.store().session()) {
            return new TableRoot(session).state();
        }
    }

    static Map<String, String> scan(View view, String prefix, String from) throws IOException {
        Map<String, String> found = new LinkedHashMap<>();
        Scan scan = view.scan(bytes(prefix), bytes(from));
        for (Entry entry = scan.next(); entry != null; entry = scan.next()) {
            found.put(new String(entry.key(), UTF_8), new String(entry.value(), UTF_8));
        }
        return found;
    }

    static Entry entry(String key, String value) {
        return Entry.of(bytes(key), bytes(value), List.of());
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}

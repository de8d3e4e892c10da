package io.onefold.it.reader;

import static io.onefold.it.reader.Input.check;

import java.security.GeneralSecurityException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The object store's table, with its layers laid over each other. Keys are in hex, which keeps their order. */
final class Table {
    private record Entry(String key, Optional<Input> value) {}

    final SortedMap<String, Input> values = new TreeMap<>();
    private final Blocks blocks;
    private final Set<Met> met;

    Table(Blocks blocks, Set<Met> met) throws GeneralSecurityException {
        this.blocks = blocks;
        this.met = met;
        Input root = blocks.open(blocks.root("objects").orElseThrow()).header('R');
        for (Met layer : List.of(Met.TREE, Met.RUN, Met.LOG, Met.LOG)) {
            for (String address : root.refs()) {
                met.add(layer);
                if (layer == Met.LOG) {
                    replay(address);
                } else {
                    descend(address);
                }
            }
        }
        root.end();
    }

    private void descend(String address) throws GeneralSecurityException {
        Input node = blocks.open(address).header('N');
        boolean isLeaf = node.num() == 0;
        for (Entry entry : entries(node)) {
            if (isLeaf) {
                apply(entry);
            } else {
                met.add(Met.BRANCH);
                descend(entry.value.orElseThrow().reference());
            }
        }
        node.end();
    }

    private void replay(String last) throws GeneralSecurityException {
        Deque<String> log = new ArrayDeque<>();
        for (List<String> links = List.of(last);
                !links.isEmpty();
                links = blocks.open(links.getFirst()).header('L').refs()) {
            links.reversed().forEach(log::addFirst);
        }
        for (String address : log) {
            Input block = blocks.open(address).header('L');
            if (block.refs().size() == 64) {
                met.add(Met.LOG_BLOCK_OF_64_LINKS);
            }
            for (Entry prefix : entries(block)) {
                if (values.keySet().removeIf(key -> key.startsWith(prefix.key))) {
                    met.add(Met.DROPPED_PREFIX);
                }
            }
            entries(block).forEach(this::apply);
            block.end();
        }
    }

    private void apply(Entry entry) {
        if (entry.value.isPresent()) {
            values.put(entry.key, entry.value.get());
        } else if (values.remove(entry.key) != null) {
            met.add(Met.DELETION);
        }
    }

    private static List<Entry> entries(Input in) {
        List<Entry> entries = new ArrayList<>();
        String before = "";
        for (int count = in.count(); count > 0; count--) {
            String key = before.substring(0, 2 * in.count()) + in.hex(in.count());
            check(key.compareTo(before) > 0, "the order of keys");
            int n = in.count();
            entries.add(new Entry(key, n == 0 ? Optional.empty() : Optional.of(new Input(in.take(n - 1), in.refs()))));
            before = key;
        }
        return entries;
    }
}

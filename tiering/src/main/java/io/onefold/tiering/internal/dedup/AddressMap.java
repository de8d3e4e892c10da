package io.onefold.tiering.internal.dedup;

import io.onefold.core.Address;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A map for a partition's blocks. Its entries lie in the order of their arrival, and only a table of numbers is touched at
 * random. A {@code HashMap} misses the processor's cache several times as often, and so does the collector that copies it.
 */
public final class AddressMap<V> {
    private final List<Address> addresses;
    private final List<V> values;

    /** Each is 0, or an address's hash, which is its second four bytes, above its entry's number plus one. At most half are in use. */
    private long[] cells;

    public AddressMap(int expectedSize) {
        addresses = new ArrayList<>(expectedSize);
        values = new ArrayList<>(expectedSize);
        cells = new long[4 * Integer.highestOneBit(Math.max(1, expectedSize))];
    }

    public @Nullable V get(Address address) {
        int number = numberOf(address);
        return number < 0 ? null : values.get(number);
    }

    /** Entries are numbered from 0, as they came. It is -1 if there is none. */
    public int numberOf(Address address) {
        return (int) cells[cellOf(address)] - 1;
    }

    /** False if no address in it has that {@linkplain Address#prefix start}, and nearly always true only if one has. */
    public boolean mayHave(long prefix) {
        int hash = (int) prefix;
        int at = hash & (cells.length - 1);
        while (cells[at] != 0 && hashIn(cells[at]) != hash) {
            at = (at + 1) & (cells.length - 1);
        }
        return cells[at] != 0;
    }

    public V computeIfAbsent(Address address, Supplier<V> first) {
        int at = cellOf(address);
        if (cells[at] != 0) {
            return values.get((int) cells[at] - 1);
        }
        V value = first.get();
        addresses.add(address);
        values.add(value);
        cells[at] = address.prefix() << Integer.SIZE | values.size();
        if (2 * values.size() > cells.length) {
            grow();
        }
        return value;
    }

    public int size() {
        return values.size();
    }

    public V value(int number) {
        return values.get(number);
    }

    /** Where that address is, or would be put. */
    private int cellOf(Address address) {
        int hash = (int) address.prefix();
        int at = hash & (cells.length - 1);
        while (cells[at] != 0 && !(hashIn(cells[at]) == hash && address.equals(addresses.get((int) cells[at] - 1)))) {
            at = (at + 1) & (cells.length - 1);
        }
        return at;
    }

    private void grow() {
        long[] old = cells;
        cells = new long[2 * old.length];
        for (long cell : old) {
            if (cell != 0) {
                int at = hashIn(cell) & (cells.length - 1);
                while (cells[at] != 0) {
                    at = (at + 1) & (cells.length - 1);
                }
                cells[at] = cell;
            }
        }
    }

    private static int hashIn(long cell) {
        return (int) (cell >>> Integer.SIZE);
    }
}

package io.onefold.core.sim;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;

/** The names on one disk. A change to a name is durable once its directory is synced; until then each may be lost alone. */
final class Disk {
    /** Stands for every directory's contents. */
    static final MemoryFile DIRECTORY = new MemoryFile();

    /** A creation has nothing to go {@code from}, and a deletion nothing to go {@code to}. */
    private record Change(String from, String to, MemoryFile file) {
        List<String> names() {
            return from == null ? List.of(to) : to == null ? List.of(from) : List.of(from, to);
        }

        void applyTo(Map<String, MemoryFile> names) {
            if (from != null) {
                names.remove(from);
            }
            if (to != null) {
                names.put(to, file);
            }
        }
    }

    private final NavigableMap<String, MemoryFile> names = new TreeMap<>();
    private final NavigableMap<String, MemoryFile> durable = new TreeMap<>();
    private final List<Change> unsynced = new ArrayList<>();
    MemoryDatabase.Table index = new MemoryDatabase.Table();

    static String parentOf(String name) {
        return name.substring(0, Math.max(0, name.lastIndexOf('/')));
    }

    /** Null if nothing has that name. */
    MemoryFile find(String name) {
        return name.isEmpty() ? DIRECTORY : names.get(name);
    }

    /** All that lies below a directory, at any depth. */
    NavigableMap<String, MemoryFile> under(String directory) {
        return directory.isEmpty() ? names : names.subMap(directory + '/', true, directory + (char) ('/' + 1), false);
    }

    void change(String from, String to, MemoryFile file) {
        unsynced.add(new Change(from, to, file));
        unsynced.getLast().applyTo(names);
    }

    /** A rename is whole or absent, so it takes the earlier changes to its other name along. */
    void sync(String directory) {
        Set<String> touched = new HashSet<>();
        List<Change> due = new ArrayList<>();
        for (int i = unsynced.size() - 1; i >= 0; i--) {
            List<String> changed = unsynced.get(i).names();
            if (changed.stream().anyMatch(name -> parentOf(name).equals(directory) || touched.contains(name))) {
                touched.addAll(changed);
                due.add(unsynced.remove(i));
            }
        }
        due.reversed().forEach(change -> change.applyTo(durable));
    }

    Disk afterKill(RandomGenerator random) {
        Map<MemoryFile, MemoryFile> copies = new HashMap<>(Map.of(DIRECTORY, DIRECTORY));
        UnaryOperator<MemoryFile> copy = file -> copies.computeIfAbsent(file, MemoryFile::afterKill);
        Disk image = new Disk();
        durable.forEach((name, file) -> image.durable.put(name, copy.apply(file)));
        image.names.putAll(image.durable);
        unsynced.forEach(change -> image.change(change.from(), change.to(), copy.apply(change.file())));
        image.index = index.afterCrash(random);
        return image;
    }

    Disk afterPowerCut(RandomGenerator random) {
        NavigableMap<String, MemoryFile> kept = new TreeMap<>(durable);
        double survival = random.nextInt(4) / 4.0;
        for (Change change : unsynced) {
            // Losing all but the deletions is the worst case, and too rare if left to chance.
            if (random.nextDouble() < (survival == 0 && change.to() == null ? 0.7 : survival)) {
                change.applyTo(kept);
            }
        }
        Disk image = new Disk();
        kept.forEach((name, file) -> {
            if (image.find(parentOf(name)) == DIRECTORY) {
                image.names.put(name, file == DIRECTORY ? DIRECTORY : file.afterPowerCut(random));
            }
        });
        image.durable.putAll(image.names);
        image.index = index.afterCrash(random);
        return image;
    }
}

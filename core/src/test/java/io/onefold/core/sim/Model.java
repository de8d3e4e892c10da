package io.onefold.core.sim;

import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** What each name may hold. One write at a time changes a name, while any number read it. */
final class Model {
    static final List<String> NAMES = List.of("a", "b", "c", "d", "e", "f");

    /** One write. Null bytes delete. */
    static final class Version {
        final byte[] bytes;

        /** Only a crash may still reveal it. */
        private boolean failed;

        /** The {@link Mishaps#spell} of known losses in which it was written, if there was one. */
        int degradedSpell = -1;

        Version(byte[] bytes) {
            this.bytes = bytes;
        }
    }

    private static final class History {
        final List<Version> versions = new ArrayList<>();
        int acknowledged;
        boolean held;
    }

    private final Map<String, History> histories = new HashMap<>();

    Model() {
        for (String name : NAMES) {
            histories.put(name, new History());
            histories.get(name).versions.add(new Version(null));
        }
    }

    static String describe(byte[] bytes) {
        return bytes == null
                ? "nothing"
                : "%d bytes #%08x".formatted(bytes.length, Bytes.of(bytes).crc32c());
    }

    /** Keeps other writers off a name that is free now, until it is {@linkplain #release released}. */
    String hold(RandomGenerator random) {
        String name = Chance.among(
                random, NAMES.stream().filter(each -> !histories.get(each).held).toList());
        histories.get(name).held = true;
        return name;
    }

    void release(String name) {
        histories.get(name).held = false;
    }

    Version current(String name) {
        History history = histories.get(name);
        return history.versions.get(history.acknowledged);
    }

    /** From its start a write may be seen, and once it returns it must be. */
    void write(String name, Version version, Scheduler.Work commit) throws IOException {
        History history = histories.get(name);
        history.versions.add(version);
        try {
            commit.run();
        } catch (IOException e) {
            version.failed = true;
            throw e;
        }
        history.acknowledged = history.versions.size() - 1;
    }

    /** What a read that starts now may have found, when asked at its end. */
    Supplier<List<byte[]>> watch(String name) {
        History history = histories.get(name);
        int first = history.acknowledged;
        return () -> history.versions.stream()
                .skip(first)
                .filter(version -> !version.failed)
                .map(version -> version.bytes)
                .toList();
    }

    /** The data of the writes that were tried and not acknowledged. */
    List<byte[]> unacknowledged() {
        return NAMES.stream()
                .map(histories::get)
                .flatMap(history -> history.versions.stream().skip(history.acknowledged + 1L))
                .map(version -> version.bytes)
                .filter(Objects::nonNull)
                .toList();
    }

    /** The acknowledged writes, and any later one that was tried. */
    Model afterCrash() {
        Model image = new Model();
        histories.forEach((name, history) -> {
            List<Version> versions = image.histories.get(name).versions;
            versions.clear();
            for (Version version : history.versions.subList(history.acknowledged, history.versions.size())) {
                versions.add(new Version(version.bytes));
                versions.getLast().degradedSpell = versions.size() == 1 ? version.degradedSpell : -1;
            }
        });
        return image;
    }

    /**
     * Takes what a store has after a start for its current state.
     *
     * @param forGood whether that start could write, and so has decided what became of the unacknowledged writes
     */
    void recovered(String name, byte[] found, boolean forGood) {
        requireAmong(name, found, watch(name).get());
        List<Version> versions = histories.get(name).versions;
        Version kept = versions.stream()
                .filter(version -> Arrays.equals(version.bytes, found))
                .findFirst()
                .orElseThrow();
        versions.remove(kept);
        versions.forEach(version -> version.failed = true);
        if (forGood) {
            versions.clear();
        }
        versions.addFirst(kept);
    }

    static void requireAmong(String name, byte[] found, List<byte[]> allowed) {
        if (allowed.stream().noneMatch(bytes -> Arrays.equals(bytes, found))) {
            throw new AssertionError(name + " holds " + describe(found) + ", and should hold one of "
                    + allowed.stream().map(Model::describe).toList());
        }
    }
}

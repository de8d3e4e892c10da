package io.onefold.core.internal.parity;

import static java.util.Objects.requireNonNull;

import io.onefold.core.OnefoldException;
import io.onefold.core.internal.device.Closer;
import io.onefold.core.internal.device.Replacement;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** Makes a set. Its files get their names only once all of them are written, and the maps last. */
public final class Creation {
    /** What a builder collects. */
    public record Choices(Geometry geometry, Grouping grouping, long cacheBytes, LongConsumer progress) {}

    private Creation() {}

    public static void run(Path path, List<Path> given, Choices choices) throws IOException {
        SequencedMap<Path, Stamp> files = stampsOf(given);
        SetFolder folder = new SetFolder(path);
        requireNoSet(folder);
        Replacement.deleteDrafts(path, SetFolder.DRAFT_PREFIX);
        Geometry geometry = choices.geometry();
        try (Closer closer = new Closer()) {
            List<Replacement> maps = new ArrayList<>();
            Map<Integer, Replacement> parity = new TreeMap<>();
            for (int i = 0; i <= geometry.parityFiles(); i++) {
                maps.add(closer.add(new Replacement(folder.map(i), SetFolder.DRAFT_PREFIX)));
                if (i < geometry.parityFiles()) {
                    parity.put(i, closer.add(new Replacement(folder.parity(i), SetFolder.DRAFT_PREFIX)));
                }
            }
            Contents contents = writeMap(files, path.toRealPath(), choices, maps);
            MapCopies map = MapCopies.open(path, List.of(maps.getFirst().draft()), closer);
            Encoder.write(
                    contents, map, source(List.copyOf(files.keySet()), choices, closer.add(new OpenFiles())), parity);
            List<Replacement> finished =
                    Stream.concat(parity.values().stream(), maps.stream()).toList();
            for (Replacement draft : finished) {
                draft.seal();
            }
            for (Map.Entry<Path, Stamp> file : files.entrySet()) {
                Stamp.requireStill(file.getValue(), file.getKey());
            }
            requireNoSet(folder);
            for (Replacement draft : finished) {
                draft.commit();
            }
        }
    }

    /** A file that is named twice, or through a link, counts once. */
    private static SequencedMap<Path, Stamp> stampsOf(List<Path> given) throws IOException {
        SequencedMap<Path, Stamp> files = new LinkedHashMap<>();
        for (Path path : given) {
            Stamp stamp = Stamp.of(path);
            if (stamp == null) {
                throw new NoSuchFileException(path.toString());
            }
            Path real = path.toRealPath();
            if (!real.equals(real.getFileSystem().getPath(real.toString()))) {
                throw new OnefoldException(real + " has a name that is not valid text, so a map cannot record it");
            }
            files.put(real, stamp);
        }
        return files;
    }

    private static void requireNoSet(SetFolder folder) throws IOException {
        if (folder.hasSet()) {
            throw new OnefoldException(folder.path()
                    + " has a parity set already; make the new one in another folder, and then delete the old");
        }
    }

    private static Contents writeMap(
            SequencedMap<Path, Stamp> files, Path folder, Choices choices, List<Replacement> copies)
            throws IOException {
        Path base = requireNonNull(files.firstEntry().getKey().getParent());
        for (Path file : files.keySet()) {
            while (!file.startsWith(base)) {
                base = requireNonNull(base.getParent());
            }
        }
        MapWriter map = new MapWriter(Id.random(new SecureRandom()), copies);
        Mapper mapper = new Mapper(choices, map);
        try (FileScan scan = new FileScan(choices.geometry())) {
            for (Map.Entry<Path, Stamp> file : files.entrySet()) {
                mapper.add(file.getKey(), portable(base.relativize(file.getKey())), file.getValue(), scan);
            }
        }
        Contents contents = new Contents(
                choices.geometry(),
                portable(folder.relativize(base)),
                mapper.files,
                choices.grouping().apply(mapper.subFiles, choices.geometry().subFiles()));
        map.finish(contents);
        return contents;
    }

    private static String portable(Path relative) {
        return relative.toString().replace(relative.getFileSystem().getSeparator(), "/");
    }

    private static Encoder.Source source(List<Path> paths, Choices choices, OpenFiles open) {
        return (cell, target) -> {
            Path path = paths.get(cell.file().index());
            if (!open.fill(path, target, cell.block() * choices.geometry().blockBytes())
                    || target.crc32c() != cell.entry().crc()) {
                throw Stamp.changed(path);
            }
            choices.progress().accept(target.length() - target.length() / 2);
        };
    }
}

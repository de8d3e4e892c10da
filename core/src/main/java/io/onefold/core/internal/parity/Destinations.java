package io.onefold.core.internal.parity;

import static java.util.Objects.requireNonNull;

import io.onefold.core.OnefoldException;
import io.onefold.core.internal.parity.Contents.Member;
import io.onefold.core.parity.ParityReport.State;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Where rebuilt files go. A set records no links, but one may have taken the place of a file or folder since. */
final class Destinations {
    private Destinations() {}

    /**
     * A link is followed only to a file with the recorded size and time. Any other may never have been the protected one, so it stays,
     * and the link is replaced.
     */
    static Map<Member, Path> of(OpenSet set, Survey survey, List<Member> targets) throws IOException {
        Map<Path, List<Member>> byName = new HashMap<>();
        Map<Path, List<Member>> byFile = new HashMap<>();
        for (Member file : set.contents.files()) {
            byName.computeIfAbsent(nameOf(set.pathOf(file)), any -> new ArrayList<>())
                    .add(file);
            byFile.computeIfAbsent(fileOf(set.pathOf(file)), any -> new ArrayList<>())
                    .add(file);
        }
        Map<Member, Path> destinations = new HashMap<>();
        for (Member file : targets) {
            Path path = set.pathOf(file);
            boolean follows = survey.files.get(file.index()).state() == State.DAMAGED && Files.isSymbolicLink(path);
            Path destination = follows ? fileOf(path) : nameOf(path);
            for (Member other : (follows ? byFile : byName).getOrDefault(destination, List.of())) {
                if (!other.equals(file)) {
                    throw new OnefoldException(path + " and " + set.pathOf(other)
                            + " are now one file, through a link, so nothing was changed; remove the link");
                }
            }
            destinations.put(file, destination);
        }
        return destinations;
    }

    /** The path with the links among its folders followed. It need not exist. */
    static Path nameOf(Path path) throws IOException {
        Path folder = path.toAbsolutePath().getParent();
        return folder == null ? path : fileOf(folder).resolve(requireNonNull(path.getFileName()));
    }

    /** The path with all links followed. It need not exist, which {@code toRealPath} does not allow. */
    static Path fileOf(Path path) throws IOException {
        return path.toFile().getCanonicalFile().toPath();
    }
}

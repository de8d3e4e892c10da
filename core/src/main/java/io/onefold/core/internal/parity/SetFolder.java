package io.onefold.core.internal.parity;

import io.onefold.core.internal.device.FolderDevice;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The names of a set's own files. */
record SetFolder(Path path) {
    static final String DRAFT_PREFIX = ".onefold-set-";

    private static final Pattern OWN = Pattern.compile("onefold\\.(map|parity)\\.\\d+");

    Path map(int copy) {
        return path.resolve("onefold.map." + copy);
    }

    Path parity(int index) {
        return path.resolve("onefold.parity." + index);
    }

    boolean hasSet() throws IOException {
        return new FolderDevice(path).list("").stream().anyMatch(OWN.asMatchPredicate());
    }
}

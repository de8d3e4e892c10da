package io.onefold.core.internal.fragment;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.folders.Folder;
import io.onefold.core.internal.folders.Folders;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which folder holds which fragment of a pack, going by the headers and footers in all of them.
 *
 * @param shape null if no fragment can be read
 * @param faults the files that are there and of no use
 */
record Survey(@Nullable Shape shape, Map<Integer, Folder> holders, Map<Folder, IOException> faults) {
    static Survey of(Folders folders, Id store, Id pack) throws IOException {
        Shape shape = null;
        Map<Integer, Folder> holders = new HashMap<>();
        Map<Folder, IOException> faults = new LinkedHashMap<>();
        List<Folder> up = folders.up();
        for (Folder folder : folders.readable()) {
            try {
                Shape.Fragment fragment = Shape.read(folder.device(), PackNames.published(pack), store, pack);
                shape = fragment.shape();
                holders.merge(fragment.index(), folder, (first, second) -> up.contains(first) ? first : second);
            } catch (NoSuchFileException expected) {
                // Not every folder has a fragment of every pack.
            } catch (IOException e) {
                if (Device.isOwnFault(e)) {
                    throw e;
                }
                faults.put(folder, e);
            }
        }
        return new Survey(shape, holders, faults);
    }

    boolean foundNothing() {
        return shape == null && faults.isEmpty();
    }

    /** The shape, or the most telling reason why there is none. */
    Shape requireShape(Id pack) throws IOException {
        if (shape != null) {
            return shape;
        }
        throw faults.values().stream()
                .min(Comparator.comparing(CorruptDataException.class::isInstance))
                .orElseGet(() -> new CorruptDataException(PackNames.published(pack) + " is missing"));
    }

    /** How many more of the folders that are up it could lose. */
    int margin(Folders folders) {
        return shape == null
                ? -1
                : (int) holders.values().stream().filter(folders.up()::contains).count()
                        - shape.code().data();
    }
}

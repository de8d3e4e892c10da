package io.onefold.core.internal.folders;

import static java.util.Objects.requireNonNull;

import io.onefold.core.CorruptDataException;
import io.onefold.core.FormatTooNewException;
import io.onefold.core.NoSuchStoreException;
import io.onefold.core.internal.device.Device;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a look into a folder showed.
 *
 * @param copy its descriptor; in a blank folder, the draft of one that a crash kept from being renamed
 * @param seen the latest generation of the descriptor that it has, if only as a draft
 * @param problem why it is neither a member nor blank
 */
record Finding(
        Device device,
        State state,
        Descriptor.@Nullable Copy copy,
        long seen,
        @Nullable IOException problem) {
    /** What a folder may hold and still count as empty: a file system's own entries, and an interrupted creation's. */
    static final Set<String> HARMLESS = Set.of(
            "lost+found", ".DS_Store", Device.LOCK_FILE, Descriptor.DRAFT, Descriptor.SCRAP, Membership.CANDIDATE_FILE);

    enum State {
        MEMBER,
        BLANK,
        /** It was part of a store, and cannot say of which. */
        DAMAGED,
        /** It cannot be read, or holds somebody's files. */
        UNUSABLE
    }

    static Finding in(Device device) throws IOException {
        String path = device.describe("");
        try {
            List<String> entries = device.list("");
            Descriptor.Copy draft = entries.contains(Descriptor.DRAFT) ? draftIn(device) : null;
            long drafted = draft == null ? 0 : draft.descriptor().generation();
            if (entries.contains(Descriptor.FILE)) {
                Descriptor.Copy copy = Descriptor.read(device, Descriptor.FILE);
                return new Finding(
                        device,
                        State.MEMBER,
                        copy,
                        Math.max(drafted, copy.descriptor().generation()),
                        null);
            }
            if (entries.contains(Folder.PACKS)
                    && (entries.contains(Device.LOCK_FILE) || entries.contains(Folder.SEGMENTS))) {
                throw new CorruptDataException(
                        path + " has packs but no " + Descriptor.FILE + ": put that file back from a copy");
            }
            if (!HARMLESS.containsAll(entries)) {
                throw new NoSuchStoreException(path + " holds other files and no store: give an empty or new folder");
            }
            return new Finding(device, State.BLANK, draft, drafted, null);
        } catch (FormatTooNewException e) {
            throw e;
        } catch (CorruptDataException e) {
            return new Finding(device, State.DAMAGED, null, 0, e);
        } catch (NotDirectoryException e) {
            return unusable(device, new NoSuchStoreException(path + " is a file, and a store is a folder"));
        } catch (IOException e) {
            if (Device.isOwnFault(e)) {
                throw e;
            }
            return unusable(device, e);
        }
    }

    static Finding unusable(Device device, IOException problem) {
        return new Finding(device, State.UNUSABLE, null, 0, problem);
    }

    private static Descriptor.@Nullable Copy draftIn(Device device) throws IOException {
        try {
            return Descriptor.read(device, Descriptor.DRAFT);
        } catch (CorruptDataException | NoSuchFileException tornOrRenamed) {
            return null;
        }
    }

    /** Its place in that store, or -1. */
    int slotIn(Descriptor descriptor) {
        return copy == null || isOldCopyIn(descriptor)
                ? -1
                : descriptor.members().indexOf(copy.member());
    }

    private boolean isOldCopyIn(Descriptor descriptor) {
        return copy != null && descriptor.members().contains(copy.member()) && seen < descriptor.floor();
    }

    /** Why it is of no use as a member. */
    String complaint() {
        return switch (state) {
            case MEMBER ->
                device.describe("") + " was replaced, is an old copy or is another store's: empty it before a repair";
            case BLANK -> device.describe("") + " is missing or empty";
            case DAMAGED ->
                requireNonNull(problem).getMessage() + ". If " + device.describe("")
                        + " is this store's, a repair will refill it once it is emptied";
            case UNUSABLE -> String.valueOf(requireNonNull(problem).getMessage());
        };
    }
}

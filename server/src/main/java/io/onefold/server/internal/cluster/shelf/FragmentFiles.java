package io.onefold.server.internal.cluster.shelf;

import io.onefold.core.CorruptDataException;
import io.onefold.core.FormatTooNewException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.fragment.Shape;
import io.onefold.core.internal.work.Task;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One disk's fragments that have a file each. */
final class FragmentFiles {
    private static final Logger LOG = LoggerFactory.getLogger(FragmentFiles.class);
    private static final List<Form> FORMS = List.of(Form.CODED, Form.MIRRORED);

    private final Device device;
    private final Id store;
    private final List<Directory> directories =
            Stream.generate(Directory::new).limit(256).toList();

    private static final class Directory {
        /** Held while a name changes, since a listing may miss a file that is being renamed. */
        final ReentrantLock lock = new ReentrantLock();

        boolean exists;
        boolean hasUnsyncedDeletions;

        /** Negative until it has been counted. */
        long bytes = -1;
    }

    FragmentFiles(Device device, Id store) {
        this.device = device;
        this.store = store;
    }

    private <T> T in(int firstByte, Task.Work<T> work) throws IOException {
        ReentrantLock lock = directories.get(firstByte).lock;
        lock.lock();
        try {
            return work.call();
        } finally {
            lock.unlock();
        }
    }

    /** Gives a synced file its name, durably. */
    void adopt(String draft, Fragment fragment, Guard guard) throws IOException {
        int firstByte = fragment.pack().firstByte();
        Directory directory = directories.get(firstByte);
        in(firstByte, () -> {
            if (!directory.exists) {
                device.createDirectory(Fragment.directory(firstByte));
                device.sync(Fragment.PACKS);
                directory.exists = true;
            }
            guard.check();
            long growth = device.size(draft) - sizeOf(fragment);
            device.rename(draft, fragment.path());
            return count(firstByte, growth);
        });
        device.sync(Fragment.directory(firstByte));
    }

    /** This is not synced: if a crash undoes it, the next collection rewrites the pack. */
    void confirm(Fragment fragment) throws IOException {
        in(fragment.pack().firstByte(), () -> {
            if (sizeOf(fragment.with(false)) > 0) {
                count(fragment.pack().firstByte(), -sizeOf(fragment.with(true)));
                device.rename(fragment.with(false).path(), fragment.with(true).path());
            }
            return true;
        });
    }

    private long sizeOf(Fragment fragment) throws IOException {
        try {
            return device.size(fragment.path());
        } catch (NoSuchFileException e) {
            return 0;
        }
    }

    private long count(int firstByte, long growth) {
        Directory directory = directories.get(firstByte);
        directory.bytes += directory.bytes < 0 ? 0 : growth;
        return directory.bytes;
    }

    List<Described> describe(Id pack, int index) throws IOException {
        List<Described> found = new ArrayList<>();
        for (Form form : FORMS) {
            try {
                found.add(underEitherName(new Fragment(pack, index, form, true), fragment -> {
                    Shape.Fragment header = Shape.read(device, fragment.path(), store, pack);
                    if (header.index() != index) {
                        throw new CorruptDataException(device.describe(fragment.path()) + " holds another fragment");
                    }
                    return Described.of(fragment, header.shape());
                }));
            } catch (NoSuchFileException expected) {
                // A pack seldom has both forms.
            } catch (IOException e) {
                if (Device.isOwnFault(e) || e instanceof FormatTooNewException) {
                    throw new StoreUnavailableException(e.toString(), e);
                }
                LOG.warn("A fragment of pack {} counts as missing: {}", pack, e.getMessage());
            }
        }
        return found;
    }

    Bytes read(Fragment fragment, long position, int length) throws IOException {
        return underEitherName(fragment, named -> device.read(named.path(), position, length));
    }

    private interface Use<T> {
        T of(Fragment fragment) throws IOException;
    }

    private static <T> T underEitherName(Fragment fragment, Use<T> use) throws IOException {
        for (boolean confirmed : List.of(true, false)) {
            try {
                return use.of(fragment.with(confirmed));
            } catch (NoSuchFileException expected) {
                // It may be renamed between these two, hence the third try.
            }
        }
        return use.of(fragment.with(true));
    }

    List<Fragment> list(int firstByte) throws IOException {
        return in(
                firstByte,
                () -> device.list(Fragment.directory(firstByte)).stream()
                        .sorted()
                        .flatMap(name -> Fragment.named(name).stream())
                        .toList());
    }

    /** Deletes a pack's fragments with that index, if that is still wanted when none can arrive. */
    void delete(Id pack, int index, BooleanSupplier wanted) throws IOException {
        in(pack.firstByte(), () -> {
            for (Form form : wanted.getAsBoolean() ? FORMS : List.<Form>of()) {
                for (boolean confirmed : List.of(true, false)) {
                    Fragment fragment = new Fragment(pack, index, form, confirmed);
                    long size = sizeOf(fragment);
                    if (size > 0 && device.delete(fragment.path())) {
                        count(pack.firstByte(), -size);
                        directories.get(pack.firstByte()).hasUnsyncedDeletions = true;
                    }
                }
            }
            return true;
        });
    }

    void syncDeletions(int firstByte) throws IOException {
        Directory directory = directories.get(firstByte);
        in(firstByte, () -> {
            if (directory.hasUnsyncedDeletions) {
                device.sync(Fragment.directory(firstByte));
                directory.hasUnsyncedDeletions = false;
            }
            return true;
        });
    }

    long sizeBytes() throws IOException {
        long sum = 0;
        for (int each = 0; each < directories.size(); each++) {
            int firstByte = each;
            Directory directory = directories.get(firstByte);
            sum += in(firstByte, () -> {
                if (directory.bytes < 0) {
                    long bytes = 0;
                    for (Fragment fragment : list(firstByte)) {
                        bytes += sizeOf(fragment);
                    }
                    directory.bytes = bytes;
                }
                return directory.bytes;
            });
        }
        return sum;
    }
}

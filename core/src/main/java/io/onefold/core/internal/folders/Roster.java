package io.onefold.core.internal.folders;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Chunking;
import io.onefold.core.ForeignFileException;
import io.onefold.core.NoSuchStoreException;
import io.onefold.core.OnefoldException;
import io.onefold.core.WrongKeyException;
import io.onefold.core.internal.crypto.Credential;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.crypto.WrappedKey;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Works out which store some folders hold and which member each is, or that they are to be a new store. It writes nothing.
 *
 * @param current whether every member that is present has this very descriptor
 */
record Roster(Descriptor descriptor, Keyring keys, List<Folder> present, boolean current, boolean isNew) {
    private static final Logger LOG = LoggerFactory.getLogger(Roster.class);

    static Roster call(List<Device> devices, Wishes wishes, FolderLocks locks, RandomGenerator entropy)
            throws IOException {
        List<Finding> findings = new ArrayList<>();
        for (Device device : devices) {
            Finding unlocked = Finding.in(device);
            findings.add(unlocked.state() == Finding.State.MEMBER ? locks.lockAndLook(device) : unlocked);
        }
        if (findings.stream().noneMatch(Roster::isMember)) {
            requireRoomForNewStore(findings, wishes);
            findings.clear();
            for (Device device : devices) {
                findings.add(locks.lockAndLook(device));
            }
        }
        return findings.stream().anyMatch(Roster::isMember)
                ? existing(findings, wishes, locks)
                : fresh(findings, wishes, entropy);
    }

    private static boolean isMember(Finding finding) {
        return finding.state() == Finding.State.MEMBER;
    }

    private static void requireRoomForNewStore(List<Finding> findings, Wishes wishes) throws IOException {
        for (Finding finding : findings) {
            IOException problem = finding.problem();
            if (problem != null && (wishes.create() || !(problem instanceof NoSuchStoreException))) {
                throw problem;
            }
        }
        if (!wishes.create()) {
            throw new NoSuchStoreException("there is no store in " + paths(findings));
        }
        Erasure erasure = wishes.erasure();
        if (erasure == null && findings.size() > 1) {
            throw new OnefoldException(
                    "a new store in several folders needs an erasure code, such as " + (findings.size() - 1) + "+1");
        }
        if (erasure != null && erasure.fragments() > findings.size()) {
            throw new OnefoldException("the erasure code " + erasure + " needs " + erasure.fragments()
                    + " folders, and got " + findings.size());
        }
    }

    private static Roster fresh(List<Finding> findings, Wishes wishes, RandomGenerator entropy) throws IOException {
        requireRoomForNewStore(findings, wishes);
        Id store = Id.random(entropy);
        List<Id> members =
                Stream.generate(() -> Id.random(entropy)).limit(findings.size()).toList();
        Credential credential = wishes.credential();
        Keyring keys = credential == null ? Keyring.NONE : credential.keysOfANewStore(entropy);
        Descriptor descriptor = new Descriptor(
                store,
                1,
                0,
                members,
                members.getFirst(),
                Objects.requireNonNullElse(wishes.erasure(), Erasure.NONE),
                Objects.requireNonNullElse(wishes.chunking(), Chunking.contentDefined()),
                credential == null ? null : WrappedKey.wrap(keys, credential, store));
        List<Folder> folders = IntStream.range(0, members.size())
                .mapToObj(slot -> new Folder(slot, findings.get(slot).device()))
                .toList();
        return new Roster(descriptor, keys, folders, false, true);
    }

    private static Roster existing(List<Finding> findings, Wishes wishes, FolderLocks locks) throws IOException {
        List<Descriptor> copies = findings.stream()
                .filter(Roster::isMember)
                .map(finding -> requireNonNull(finding.copy()).descriptor())
                .toList();
        if (copies.stream().map(Descriptor::store).distinct().count() > 1) {
            throw new ForeignFileException(
                    paths(findings.stream().filter(Roster::isMember).toList())
                            + " belong to different stores: give the folders of one");
        }
        Descriptor newest = Collections.max(
                copies,
                Comparator.comparingLong(Descriptor::generation)
                        .thenComparingLong(
                                copy -> copies.stream().filter(copy::sameAs).count()));
        String name = "the store in " + paths(findings);
        requireAsWished(newest.chunking(), wishes.chunking(), name);
        requireAsWished(newest.erasure(), wishes.erasure(), name);
        Keyring keys = unlock(newest, wishes.credential(), name);

        Map<Integer, Folder> present = new TreeMap<>();
        boolean current = true;
        for (Finding found : findings) {
            Finding finding = !isMember(found) && found.slotIn(newest) >= 0 ? locks.lockAndLook(found.device()) : found;
            Folder folder = new Folder(finding.slotIn(newest), finding.device());
            if (folder.slot() >= 0) {
                Folder twin = present.put(folder.slot(), folder);
                if (twin != null) {
                    throw new OnefoldException(
                            twin + " and " + folder + " are copies of one folder: give only the newer");
                }
                Descriptor.Copy copy = requireNonNull(finding.copy());
                current &= isMember(finding) && copy.intact() && newest.sameAs(copy.descriptor());
                if (!copy.intact()) {
                    LOG.warn(
                            "Half of {} is damaged, and the other half is used.",
                            finding.device().describe(Descriptor.FILE));
                }
            } else {
                LOG.warn("A folder is left out: {}", finding.complaint());
            }
        }
        return new Roster(newest, keys, List.copyOf(present.values()), current, false);
    }

    private static void requireAsWished(Object actual, @Nullable Object wished, String name) throws OnefoldException {
        if (wished != null && !wished.equals(actual)) {
            throw new OnefoldException(name + " was made with " + actual + ", and cannot change to " + wished);
        }
    }

    private static Keyring unlock(Descriptor descriptor, @Nullable Credential credential, String name)
            throws WrongKeyException {
        WrappedKey key = descriptor.key();
        if (key == null && credential != null) {
            throw new WrongKeyException(
                    name + " is not encrypted, and only a new store can be: give no " + credential, false);
        }
        return key == null ? Keyring.NONE : key.unwrap(credential, descriptor.store(), name);
    }

    private static String paths(List<Finding> findings) {
        return findings.stream().map(finding -> finding.device().describe("")).collect(Collectors.joining(", "));
    }
}

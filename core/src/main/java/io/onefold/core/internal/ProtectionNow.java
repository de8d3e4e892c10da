package io.onefold.core.internal;

import io.onefold.core.Protection;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.folders.Folders;
import io.onefold.core.internal.fragment.Redundancy;
import io.onefold.core.internal.local.LocalStorage;

/** The one implementation of {@link Protection}. */
public record ProtectionNow(
        int dataFragments,
        int parityFragments,
        int folders,
        int lostFolders,
        int survivableFailures,
        boolean owesRepairs,
        long damagedReads,
        boolean isWritable,
        boolean isEncrypted)
        implements Protection {
    static Protection of(LocalStorage storage, Keyring keys) {
        Folders folders = storage.folders();
        Redundancy redundancy = storage.shelf().redundancy();
        return new ProtectionNow(
                folders.erasure().data(),
                folders.erasure().parity(),
                folders.count(),
                folders.lost(),
                redundancy.survivableFailures(),
                redundancy.owesRepairs(),
                storage.shelf().damagedReads(),
                storage.isWritable(),
                keys.encrypts());
    }
}

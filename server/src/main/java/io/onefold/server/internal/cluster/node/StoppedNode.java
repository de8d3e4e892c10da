package io.onefold.server.internal.cluster.node;

import io.onefold.core.NoSuchStoreException;
import io.onefold.core.OnefoldException;
import io.onefold.core.Secret;
import io.onefold.core.internal.crypto.Credential;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.crypto.WrappedKey;
import io.onefold.server.internal.node.DataFolders;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The only changes that are made to a node's folders while it does not run. */
public final class StoppedNode {
    private StoppedNode() {}

    /** Has the node give up its log at its next start, and found a new one. Returns the id of its cluster. */
    public static String markForRecovery(DataFolders given) throws IOException {
        try (NodeFolders folders = open(given)) {
            folders.publish(folders.identity().with(NodeDescriptor.Stage.TO_RECOVER));
            return folders.identity().terms().cluster().toString();
        }
    }

    /** Wraps this node's copy of the master key anew, and returns the secret that now opens it. */
    public static Secret rekey(DataFolders given, @Nullable Secret old, Supplier<Secret> next) throws IOException {
        try (NodeFolders folders = open(given)) {
            Terms terms = folders.identity().terms();
            Keyring keys =
                    terms.charter(null, old == null ? null : Credential.of(old)).keys();
            if (!keys.encrypts()) {
                throw new OnefoldException("the cluster is not encrypted, and only a new one can be");
            }
            if (folders.hasStore()) {
                throw new OnefoldException(
                        "the folders still hold the store that the cluster began with, under the old secret");
            }
            Secret secret = next.get();
            folders.publish(folders.identity()
                    .with(terms.withKey(WrappedKey.wrap(keys, Credential.of(secret), terms.cluster()))));
            return secret;
        }
    }

    private static NodeFolders open(DataFolders given) throws IOException {
        if (!given.areANodes()) {
            throw new NoSuchStoreException(
                    given.given().getFirst() + " is not a folder of a cluster's node; name one with --data");
        }
        return new NodeFolders(given.present());
    }
}

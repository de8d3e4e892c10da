package io.onefold.server.internal.cluster.node;

import io.onefold.core.Chunking;
import io.onefold.core.FormatTooNewException;
import io.onefold.core.OnefoldException;
import io.onefold.core.WrongKeyException;
import io.onefold.core.internal.crypto.Credential;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.crypto.WrappedKey;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.Charter;
import io.onefold.server.internal.cluster.raft.Consensus;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What all of a cluster's nodes agree on before there is a log.
 *
 * @param log the id of Raft's group, which a recovery replaces
 * @param key the wrapped master key in hex; empty without encryption
 */
record Terms(
        Id cluster,
        Erasure erasure,
        int minChunkBytes,
        int maxChunkBytes,
        String key,
        Id log,
        Origin origin,
        List<Consensus.Peer> founders) {
    static final SecureRandom RANDOM = new SecureRandom();

    /** Where the first roots come from. */
    enum Origin {
        NOTHING,
        SINGLE_STORE,
        PACKS
    }

    /** They have no founders yet. */
    static Terms of(Charter charter, @Nullable WrappedKey key, Origin origin) {
        return new Terms(
                charter.cluster(),
                charter.erasure(),
                charter.chunking().minBytes(),
                charter.chunking().maxBytes(),
                hexOf(key),
                Id.random(RANDOM),
                origin,
                List.of());
    }

    static Terms fresh(Erasure code, @Nullable Credential credential) {
        Id cluster = Id.random(RANDOM);
        Keyring keys = credential == null ? Keyring.NONE : credential.keysOfANewStore(RANDOM);
        return of(
                new Charter(cluster, code, Chunking.contentDefined(), keys),
                credential == null ? null : WrappedKey.wrap(keys, credential, cluster),
                Origin.NOTHING);
    }

    private static String hexOf(@Nullable WrappedKey key) {
        ByteSink sink = new ByteSink();
        if (key != null) {
            key.writeTo(sink);
        }
        return HexFormat.of().formatHex(sink.toArray());
    }

    Terms foundedBy(List<Consensus.Peer> peers) {
        return new Terms(cluster, erasure, minChunkBytes, maxChunkBytes, key, log, origin, peers);
    }

    Terms forRecovery() {
        return new Terms(
                cluster, erasure, minChunkBytes, maxChunkBytes, key, Id.random(RANDOM), Origin.PACKS, List.of());
    }

    Terms withErasure(Erasure code) {
        return new Terms(cluster, code, minChunkBytes, maxChunkBytes, key, log, origin, founders);
    }

    Terms withKey(WrappedKey next) {
        return new Terms(cluster, erasure, minChunkBytes, maxChunkBytes, hexOf(next), log, origin, founders);
    }

    boolean hasFounder(Id node) {
        return founders.stream().anyMatch(founder -> founder.id().equals(node.toString()));
    }

    /** Unlocks them, and refuses wishes that they do not meet. */
    Charter charter(@Nullable Erasure wanted, @Nullable Credential credential) throws IOException {
        if (wanted != null && !wanted.equals(erasure)) {
            throw new OnefoldException("the cluster's erasure code is " + erasure + ", and cannot change to " + wanted
                    + ": give --erasure " + erasure + ", or leave it out");
        }
        if (key.isEmpty() && credential != null) {
            throw new WrongKeyException(
                    "the cluster is not encrypted, and only a new one can be: give no key file or passphrase", false);
        }
        WrappedKey wrapped = key.isEmpty()
                ? null
                : WrappedKey.readFrom(new ByteSource(Bytes.of(HexFormat.of().parseHex(key))));
        Keyring keys = wrapped == null ? Keyring.NONE : wrapped.unwrap(credential, cluster, "the cluster");
        Chunking chunking = minChunkBytes == maxChunkBytes ? Chunking.fixed(maxChunkBytes) : Chunking.contentDefined();
        if (chunking.minBytes() != minChunkBytes || chunking.maxBytes() != maxChunkBytes) {
            throw new FormatTooNewException(
                    "the cluster asks for cuts that only a newer Onefold makes: upgrade this node");
        }
        return new Charter(cluster, erasure, chunking, keys, wrapped);
    }
}

package io.onefold.tiering.internal.format;

import io.onefold.core.Block;
import io.onefold.core.Chunking;
import io.onefold.core.FormatTooNewException;
import io.onefold.core.WrongKeyException;
import io.onefold.core.internal.StoreIdentity;
import io.onefold.core.internal.crypto.Credential;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.crypto.WrappedKey;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a site must share with a tier, and what opens it. This is the one part that is never encrypted.
 *
 * @param keys the master key as each site's store wraps it, by the store's id; none if the tier is not encrypted
 */
public record Terms(Id tier, Chunking chunking, Map<Id, WrappedKey> keys) {
    public Terms with(StoreIdentity site) {
        Map<Id, WrappedKey> all = new TreeMap<>(keys);
        if (site.key() != null) {
            all.put(site.store(), site.key());
        }
        return new Terms(tier, chunking, all);
    }

    /** Tries the secret on each site's key. */
    public Keyring unlock(@Nullable Credential credential, String name) throws WrongKeyException {
        WrongKeyException refusal = null;
        for (Map.Entry<Id, WrappedKey> key : keys.entrySet()) {
            try {
                return key.getValue().unwrap(credential, key.getKey(), name);
            } catch (WrongKeyException e) {
                boolean isOfTheKindGiven =
                        (key.getValue().rounds() > 1) == (credential == null || credential.guessable());
                refusal = refusal == null || isOfTheKindGiven ? e : refusal;
            }
        }
        if (refusal != null) {
            throw refusal;
        }
        if (credential != null) {
            throw new WrongKeyException(name + " is not encrypted: give no key file or passphrase", false);
        }
        return Keyring.NONE;
    }

    public boolean isSameAs(Terms other) {
        return encode().view().buffer().equals(other.encode().view().buffer());
    }

    ByteSink encode() {
        ByteSink sink = new ByteSink().bytes(new FileHeader(FileHeader.Type.DESCRIPTOR, tier, tier).encode());
        sink.varint(chunking.minBytes()).varint(chunking.maxBytes()).varint(keys.size());
        keys.forEach((store, key) -> key.writeTo(sink.id(store)));
        return sink;
    }

    static Terms readFrom(ByteSource source, String name) throws IOException {
        Id tier = FileHeader.decode(source.bytes(FileHeader.BYTES), name).store();
        int minBytes = source.varint(Block.MAX_BYTES);
        int maxBytes = source.varint(Block.MAX_BYTES);
        Chunking chunking = minBytes == maxBytes ? Chunking.fixed(maxBytes) : Chunking.contentDefined();
        if (chunking.minBytes() != minBytes || chunking.maxBytes() != maxBytes) {
            throw new FormatTooNewException(
                    name + " asks for cuts that only a newer Onefold makes: upgrade to open it");
        }
        Map<Id, WrappedKey> keys = new TreeMap<>();
        for (int left = source.count(); left > 0; left--) {
            keys.put(source.id(), WrappedKey.readFrom(source));
        }
        return new Terms(tier, chunking, keys);
    }
}

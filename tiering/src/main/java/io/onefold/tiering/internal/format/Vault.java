package io.onefold.tiering.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.Address;
import io.onefold.core.internal.compress.Codec;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.crypto.Seal;
import io.onefold.core.internal.digest.Sha256;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.cloud.Throttle;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A tier's bucket with its keys. Records go in compressed, sealed and checksummed, bound to the tier and to their name. */
public record Vault(Cloud cloud, Id tier, Keyring keys, Codec codec) {
    private static final int MAX_RECORD_BYTES = 1 << 30;
    /** For two lengths, a seal's tag and the checksum. */
    private static final int SPARE_BYTES = 32;

    private static final byte[] LABEL = Seal.label(-1);

    /** What an object holds. Addresses are random, so a long list of them lies apart and is not compressed. */
    record Parts(Bytes addresses, ByteSource rest) {}

    public void put(String name, ByteSink records) throws IOException {
        put(name, Bytes.EMPTY, records, Throttle.NONE);
    }

    void put(String name, Bytes addresses, ByteSink rest, Throttle throttle) throws IOException {
        cloud.put(name, wrap(name, addresses, rest.size(), codec.compress(rest.view())), "", throttle);
    }

    /** For what every batch writes again. */
    void putQuickly(String name, Bytes addresses, ByteSink rest) throws IOException {
        cloud.put(name, wrap(name, addresses, rest.size(), codec.compressQuickly(rest.view())), "", Throttle.NONE);
    }

    public ByteSource get(String name) throws IOException {
        return getParts(name).rest;
    }

    Parts getParts(String name) throws IOException {
        return unwrap(name, cloud.get(name).content());
    }

    Bytes pack(String name, Bytes plain) {
        return wrap(name, Bytes.EMPTY, plain.length(), codec.compress(plain));
    }

    ByteSource unpack(String name, Bytes stored) throws IOException {
        return unwrap(name, stored).rest;
    }

    private Bytes wrap(String name, Bytes addresses, int plainLength, Bytes compressed) {
        Bytes salt = keys.newSalt();
        byte[] room =
                new byte[FileHeader.BYTES + salt.length() + addresses.length() + compressed.length() + SPARE_BYTES];
        ByteSink stored = new ByteSink(room)
                .bytes(header(FileHeader.Type.TIER_RECORDS, name))
                .bytes(salt);
        // A body that is not sealed goes straight to its place.
        ByteSink body = keys.encrypts() ? new ByteSink(new byte[room.length]) : stored;
        body.varint(addresses.length() / Address.BYTES)
                .bytes(addresses)
                .varint(plainLength)
                .bytes(compressed);
        if (keys.encrypts()) {
            stored.bytes(seal(name, salt).close(LABEL, body.view()));
        }
        return stored.checksum().view();
    }

    private Parts unwrap(String name, Bytes stored) throws IOException {
        String description = cloud.describe(name);
        FileHeader.decode(stored, description).requireIdentity(tier, idOf(name), description);
        ByteSource source = ByteSource.checked(stored, description);
        source.bytes(FileHeader.BYTES);
        Seal seal = seal(name, source.bytes(keys.saltBytes()));
        ByteSource body = new ByteSource(seal.open(LABEL, source.bytes(source.remaining())));
        Bytes addresses = body.bytes(Address.BYTES * body.varint(body.remaining() / Address.BYTES));
        int length = body.varint(MAX_RECORD_BYTES);
        return new Parts(addresses, new ByteSource(codec.decompress(body.bytes(body.remaining()), length)));
    }

    Bytes header(FileHeader.Type type, String name) {
        return new FileHeader(type, tier, idOf(name)).encode();
    }

    Seal seal(String name, Bytes salt) {
        return keys.fileSeal(idOf(name), salt);
    }

    /** What stands for a text in an object's name, where an encrypted tier must not show it. */
    public String blind(String text) {
        return idOf(keys.blindName(text)).toString();
    }

    private static Id idOf(String name) {
        return idOf(name.getBytes(UTF_8));
    }

    private static Id idOf(byte[] name) {
        ByteBuffer hash = ByteBuffer.wrap(Sha256.newDigest().digest(name));
        return new Id(hash.getLong(), hash.getLong());
    }
}

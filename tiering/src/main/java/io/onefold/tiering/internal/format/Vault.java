package io.onefold.tiering.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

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
    private static final byte[] LABEL = Seal.label(-1);

    public void put(String name, ByteSink records) throws IOException {
        put(name, records, Throttle.NONE);
    }

    public void put(String name, ByteSink records, Throttle throttle) throws IOException {
        cloud.put(name, pack(name, records.view()), "", throttle);
    }

    /** For records that are mostly addresses, where harder compression gains little. */
    public void putQuickly(String name, ByteSink records) throws IOException {
        cloud.put(name, wrap(name, records.size(), codec.compressQuickly(records.view())), "", Throttle.NONE);
    }

    public ByteSource get(String name) throws IOException {
        return unpack(name, cloud.get(name).content());
    }

    Bytes pack(String name, Bytes plain) {
        return wrap(name, plain.length(), codec.compress(plain));
    }

    private Bytes wrap(String name, int plainLength, Bytes compressed) {
        Bytes salt = keys.newSalt();
        Bytes body = new ByteSink(new byte[Long.BYTES + compressed.length()])
                .varint(plainLength)
                .bytes(compressed)
                .view();
        Bytes sealed = seal(name, salt).close(LABEL, body);
        return new ByteSink(new byte[FileHeader.BYTES + salt.length() + sealed.length() + Integer.BYTES])
                .bytes(header(FileHeader.Type.TIER_RECORDS, name))
                .bytes(salt)
                .bytes(sealed)
                .checksum()
                .view();
    }

    ByteSource unpack(String name, Bytes stored) throws IOException {
        String description = cloud.describe(name);
        FileHeader.decode(stored, description).requireIdentity(tier, idOf(name), description);
        ByteSource source = ByteSource.checked(stored, description);
        source.bytes(FileHeader.BYTES);
        Seal seal = seal(name, source.bytes(keys.saltBytes()));
        ByteSource body = new ByteSource(seal.open(LABEL, source.bytes(source.remaining())));
        int length = body.varint(MAX_RECORD_BYTES);
        return new ByteSource(codec.decompress(body.bytes(body.remaining()), length));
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

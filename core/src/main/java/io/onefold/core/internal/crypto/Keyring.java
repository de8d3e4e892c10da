package io.onefold.core.internal.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.onefold.core.internal.digest.Sha256;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.random.RandomGenerator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Derives each of a store's keys from its master key. In a store that is not encrypted, it changes nothing. */
public final class Keyring {
    public static final Keyring NONE = new Keyring(null);
    static final int KEY_BYTES = 32;

    private static final SecureRandom RANDOM = new SecureRandom();

    private final byte @Nullable [] master;
    private final byte[] featureKey;

    Keyring(byte @Nullable [] master) {
        this.master = master;
        featureKey = encrypts() ? derive('S', Bytes.EMPTY) : new byte[0];
    }

    public static Keyring generate(RandomGenerator entropy) {
        byte[] master = new byte[KEY_BYTES];
        entropy.nextBytes(master);
        return new Keyring(master);
    }

    /** The keys whose {@link #master} that is. */
    public static Keyring of(byte[] master) {
        return new Keyring(master.clone());
    }

    static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    public boolean encrypts() {
        return master != null;
    }

    public byte[] master() {
        return requireNonNull(master).clone();
    }

    public byte[] fingerprintKey() {
        return encrypts() ? derive('F', Bytes.EMPTY) : new byte[KEY_BYTES];
    }

    /** The length of the salt that each pack and segment starts with. */
    public int saltBytes() {
        return encrypts() ? KEY_BYTES : 0;
    }

    public Bytes newSalt() {
        return Bytes.of(randomBytes(saltBytes()));
    }

    public Seal fileSeal(Id file, Bytes salt) {
        return encrypts()
                ? new GcmSeal(derive('P', new ByteSink().id(file).bytes(salt).view()))
                : Seal.NONE;
    }

    public Seal indexSeal() {
        return encrypts() ? GcmSeal.withOwnCiphers(derive('I', Bytes.EMPTY)) : Seal.NONE;
    }

    /** A sketch's feature, such that only the key's holder can tell which content has it. */
    public long blindFeature(long feature) {
        if (!encrypts()) {
            return feature;
        }
        // The input has one length, so a plain hash after the key is as good as an HMAC, at a quarter of the cost.
        MessageDigest sha256 = Sha256.newDigest();
        sha256.update(featureKey);
        return ByteBuffer.wrap(sha256.digest(Seal.label(feature))).getLong();
    }

    /** What stands for a root's name in the index. Names keep their order only if nothing is encrypted. */
    public byte[] blindName(String name) {
        byte[] utf8 = name.getBytes(UTF_8);
        return encrypts() ? derive('N', Bytes.of(utf8)) : utf8;
    }

    private byte[] derive(char purpose, Bytes subject) {
        try {
            Mac hmac = Mac.getInstance("HmacSHA256");
            hmac.init(new SecretKeySpec(master(), "HmacSHA256"));
            hmac.update((byte) purpose);
            hmac.update(subject.buffer());
            return hmac.doFinal();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java platform must have HMAC-SHA256", e);
        }
    }
}

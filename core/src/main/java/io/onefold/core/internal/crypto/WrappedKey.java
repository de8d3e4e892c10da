package io.onefold.core.internal.crypto;

import io.onefold.core.CorruptDataException;
import io.onefold.core.WrongKeyException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import java.security.GeneralSecurityException;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * A master key, sealed with a key that PBKDF2 makes from the user's secret.
 *
 * @param rounds 1 for a key file, and many for a passphrase
 */
public record WrappedKey(int rounds, Bytes salt, Bytes sealed) {
    private static final int PASSPHRASE_ROUNDS = 600_000;
    private static final int MAX_ROUNDS = 100_000_000;

    public static WrappedKey wrap(Keyring keys, Credential credential, Id store) {
        int rounds = credential.guessable() ? PASSPHRASE_ROUNDS : 1;
        Bytes salt = Bytes.of(Keyring.randomBytes(Keyring.KEY_BYTES));
        return new WrappedKey(
                rounds, salt, seal(credential, salt, rounds).close(label(store), Bytes.of(keys.master())));
    }

    /** {@code name} is how a message should call the store. */
    public Keyring unwrap(@Nullable Credential credential, Id store, String name) throws WrongKeyException {
        String needed = rounds > 1 ? "passphrase" : "key file";
        if (credential == null || credential.guessable() != (rounds > 1)) {
            throw new WrongKeyException(name + " is encrypted: give its " + needed, rounds > 1);
        }
        try {
            return new Keyring(
                    seal(credential, salt, rounds).open(label(store), sealed).toArray());
        } catch (CorruptDataException e) {
            // The descriptor's checksum has passed, so this is not damage.
            throw new WrongKeyException("this is the wrong " + needed + " for " + name, rounds > 1);
        }
    }

    private static byte[] label(Id store) {
        return new ByteSink().id(store).toArray();
    }

    private static Seal seal(Credential credential, Bytes salt, int rounds) {
        try {
            PBEKeySpec recipe = new PBEKeySpec(
                    credential.text().toCharArray(), salt.toArray(), rounds, Byte.SIZE * Keyring.KEY_BYTES);
            return new GcmSeal(SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(recipe)
                    .getEncoded());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java cannot run PBKDF2 with HMAC-SHA256", e);
        }
    }

    public void writeTo(ByteSink sink) {
        sink.varint(rounds).bytes(salt).varint(sealed.length()).bytes(sealed);
    }

    public static WrappedKey readFrom(ByteSource source) throws CorruptDataException {
        return new WrappedKey(source.varint(MAX_ROUNDS), source.bytes(Keyring.KEY_BYTES), source.bytes(source.count()));
    }
}

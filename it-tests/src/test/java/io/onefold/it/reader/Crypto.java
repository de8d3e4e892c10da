package io.onefold.it.reader;

import static io.onefold.it.reader.Input.bigEndian;
import static io.onefold.it.reader.Input.join;
import static io.onefold.it.reader.Input.unhex;

import java.security.GeneralSecurityException;
import java.util.Set;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** A store's keys, and the opening of what is sealed under them. A plain store has an empty master key. */
final class Crypto {
    private final byte[] master;
    private final Set<Met> met;

    /** Reads the descriptor's last field. */
    Crypto(Input descriptor, String storeId, String secret, Set<Met> met) throws GeneralSecurityException {
        this.met = met;
        if (descriptor.u8() == 0) {
            master = new byte[0];
            return;
        }
        int rounds = descriptor.count();
        PBEKeySpec spec = new PBEKeySpec(secret.toCharArray(), descriptor.take(32), rounds, 256);
        byte[] key = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                .generateSecret(spec)
                .getEncoded();
        master = open(key, unhex(storeId), descriptor.bytes());
    }

    int saltLength() {
        return master.length == 0 ? 0 : 32;
    }

    int sealLength() {
        return master.length == 0 ? 0 : 32;
    }

    byte[] fingerprintKey() throws GeneralSecurityException {
        return master.length == 0 ? new byte[32] : derive(master, 'F', new byte[0]);
    }

    byte[] unseal(String fileId, byte[] salt, long label, byte[] piece) throws GeneralSecurityException {
        if (master.length == 0) {
            return piece;
        }
        met.add(Met.SEALED_PIECE);
        return open(derive(master, 'P', join(unhex(fileId), salt)), bigEndian(label, 8), piece);
    }

    static byte[] derive(byte[] key, char letter, byte[] subject) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        mac.update((byte) letter);
        return mac.doFinal(subject);
    }

    static byte[] decrypt(byte[] key, byte[] nonce, byte[] label, byte[] textAndTag) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.DECRYPT_MODE, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, nonce));
        cipher.updateAAD(label);
        return cipher.doFinal(textAndTag);
    }

    private static byte[] open(byte[] key, byte[] label, byte[] piece) throws GeneralSecurityException {
        Input in = new Input(piece);
        return decrypt(key, in.take(16), label, in.take(in.left()));
    }
}

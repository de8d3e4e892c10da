package io.onefold.core.internal.crypto;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.work.Workers;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** AES-256-GCM. A sealed piece is a random 128-bit nonce, the ciphertext and a 128-bit tag. */
final class GcmSeal implements Seal {
    /** Longer than the usual 96 bits, so that random ones stay apart over the billions of values in an index. */
    private static final int NONCE_BYTES = 16;

    private static final int TAG_BYTES = 16;
    private static final BlockingQueue<Cipher> SHARED_CIPHERS = newPool();

    private static final String ALGORITHM = "AES/GCM/NoPadding";

    private static final int WARM_UP_CALLS = 30_000;

    /** Enough to take the path that whole frames take. */
    private static final int WARM_UP_BYTES = 592;

    static {
        Thread.ofPlatform().name("onefold-cipher-warm-up").daemon().start(GcmSeal::warmUp);
    }

    private final SecretKey key;
    private final BlockingQueue<Cipher> idle;

    GcmSeal(byte[] key) {
        this(key, SHARED_CIPHERS);
    }

    private GcmSeal(byte[] key, BlockingQueue<Cipher> idle) {
        this.key = new SecretKeySpec(key, "AES");
        this.idle = idle;
    }

    /** For a key that seals many small pieces: a cipher that comes from another key must first expand this one again. */
    static GcmSeal withOwnCiphers(byte[] key) {
        return new GcmSeal(key, newPool());
    }

    private static BlockingQueue<Cipher> newPool() {
        return new ArrayBlockingQueue<>(4 * Workers.CORES);
    }

    @Override
    public int overheadBytes() {
        return NONCE_BYTES + TAG_BYTES;
    }

    @Override
    public Bytes close(byte[] label, Bytes plain) {
        byte[] sealed = Arrays.copyOf(Keyring.randomBytes(NONCE_BYTES), plain.length() + overheadBytes());
        try {
            Cipher cipher = start(Cipher.ENCRYPT_MODE, Bytes.of(sealed), label);
            cipher.doFinal(plain.array(), plain.offset(), plain.length(), sealed, NONCE_BYTES);
            idle.offer(cipher);
            return Bytes.of(sealed);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java cannot run AES-256-GCM", e);
        }
    }

    @Override
    public Bytes open(byte[] label, Bytes sealed) throws CorruptDataException {
        if (sealed.length() < overheadBytes()) {
            throw new CorruptDataException("encrypted bytes are cut short");
        }
        try {
            Cipher cipher = start(Cipher.DECRYPT_MODE, sealed, label);
            byte[] plain = cipher.doFinal(sealed.array(), sealed.offset() + NONCE_BYTES, sealed.length() - NONCE_BYTES);
            idle.offer(cipher);
            return Bytes.of(plain);
        } catch (AEADBadTagException e) {
            throw new CorruptDataException("encrypted bytes are not the ones that were written", e);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java cannot run AES-256-GCM", e);
        }
    }

    /**
     * The JVM uses the processor's AES instructions only after some thousands of calls. With whole frames that takes seconds,
     * at a hundredth of the speed; with small pieces of one message, a moment. It runs while the store opens, before other
     * work queues up for the compiler.
     */
    private static void warmUp() {
        byte[] plain = new byte[WARM_UP_BYTES];
        byte[] discarded = new byte[2 * WARM_UP_BYTES];
        try {
            Cipher cipher = Cipher.getInstance(ALGORITHM);
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(Keyring.randomBytes(Keyring.KEY_BYTES), "AES"));
            for (int call = 0; call < WARM_UP_CALLS; call++) {
                cipher.update(plain, 0, plain.length, discarded);
            }
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java cannot run AES-256-GCM", e);
        }
    }

    private Cipher start(int mode, Bytes sealed, byte[] label) throws GeneralSecurityException {
        Cipher reused = idle.poll();
        Cipher cipher = reused != null ? reused : Cipher.getInstance(ALGORITHM);
        cipher.init(
                mode, key, new GCMParameterSpec(Byte.SIZE * TAG_BYTES, sealed.array(), sealed.offset(), NONCE_BYTES));
        cipher.updateAAD(label);
        return cipher;
    }
}

package io.onefold.core;

import io.onefold.core.internal.crypto.Credential;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.regex.Pattern;

/** What unlocks an encrypted store. It wraps the store's master key, so it can be changed without rewriting any data. */
public final class Secret {
    private static final int MIN_KEY_BYTES = 32;
    private static final int MAX_KEY_FILE_BYTES = 64 << 10;
    private static final Pattern PADDING = Pattern.compile("\\A(?:\u00EF\u00BB\u00BF)?\\s*+|(?<!\\s)\\s++\\z");

    static {
        Credential.lookInto(secret -> secret.credential, Secret::new);
    }

    private final Credential credential;

    private Secret(Credential credential) {
        this.credential = credential;
    }

    /** A passphrase, which must not be empty. It makes no difference how a keyboard composes its accents. */
    public static Secret passphrase(CharSequence passphrase) {
        if (passphrase.isEmpty()) {
            throw new IllegalArgumentException("the passphrase is empty");
        }
        return new Secret(new Credential(true, Normalizer.normalize(passphrase, Normalizer.Form.NFC)));
    }

    /**
     * A file of 32 bytes to 64 KiB that nobody can guess, as {@code openssl rand -hex 32} prints them. A byte order mark
     * and white space around the key do not count, so an editor may add them.
     */
    public static Secret keyFile(Path file) throws IOException {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_KEY_FILE_BYTES + 1);
        }
        String key =
                PADDING.matcher(new String(bytes, StandardCharsets.ISO_8859_1)).replaceAll("");
        // Raw random bytes may begin or end with what looks like white space.
        if (bytes.length > MAX_KEY_FILE_BYTES || bytes.length < MIN_KEY_BYTES || key.length() < MIN_KEY_BYTES - 4) {
            throw new OnefoldException(
                    file + " is no key file, which holds 32 bytes to 64 KiB: make one with `openssl rand -hex 32`");
        }
        return new Secret(new Credential(false, key));
    }

    @Override
    public String toString() {
        return credential.toString();
    }
}

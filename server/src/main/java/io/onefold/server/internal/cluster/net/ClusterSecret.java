package io.onefold.server.internal.cluster.net;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** The key that a cluster's nodes share. Deriving it is slow on purpose, since a proof lets its receiver test guesses. */
public final class ClusterSecret {
    public static final String VARIABLE = "ONEFOLD_CLUSTER_SECRET";

    private static final int MIN_CHARACTERS = 16;
    private static final int ITERATIONS = 200_000;
    private static final String SALT = "onefold cluster secret";
    private static final String MAC = "HmacSHA256";
    private static final Pattern MARGINS = Pattern.compile("^[\\s\\uFEFF]+|\\s+$", Pattern.UNICODE_CHARACTER_CLASS);

    /** So that several nodes or jobs in one process derive a key once. An entry lasts only while its caller keeps the text. */
    private static final Map<String, ClusterSecret> DERIVED = Collections.synchronizedMap(new WeakHashMap<>());

    private final SecretKeySpec key;

    private ClusterSecret(byte[] key) {
        this.key = new SecretKeySpec(key, MAC);
    }

    /** Refuses a missing or short text with an {@link IllegalArgumentException} that names the remedy. */
    public static ClusterSecret of(@Nullable String text) {
        return DERIVED.computeIfAbsent(text == null ? "" : text, ClusterSecret::derive);
    }

    private static ClusterSecret derive(String text) {
        String secret = MARGINS.matcher(text).replaceAll("");
        if (secret.codePointCount(0, secret.length()) < MIN_CHARACTERS) {
            throw new IllegalArgumentException(VARIABLE
                    + (secret.isEmpty() ? " is not set" : " has fewer than " + MIN_CHARACTERS + " characters")
                    + "; make a secret with 'openssl rand -hex 32' and give every node the same one");
        }
        PBEKeySpec input = new PBEKeySpec(secret.toCharArray(), SALT.getBytes(StandardCharsets.UTF_8), ITERATIONS, 256);
        try {
            return new ClusterSecret(SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(input)
                    .getEncoded());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java runtime lacks PBKDF2", e);
        }
    }

    byte[] sign(byte[]... parts) throws GeneralSecurityException {
        Mac mac = Mac.getInstance(MAC);
        mac.init(key);
        for (byte[] part : parts) {
            mac.update(part);
        }
        return mac.doFinal();
    }
}

package io.onefold.server.internal.node;

import io.onefold.core.OnefoldException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Properties;

/** The keys of the first S3 user. */
public record Credentials(String accessKey, String secretKey) {
    private static final String ACCESS_KEY = "aws_access_key_id";
    private static final String SECRET_KEY = "aws_secret_access_key";

    public Credentials {
        if (!accessKey.matches("[!-~&&[^/,]]{1,128}")) {
            throw new IllegalArgumentException(
                    "an access key has 1 to 128 printable ASCII characters, and no space, slash or comma");
        }
        if (secretKey.isBlank()) {
            throw new IllegalArgumentException("a secret key must not be empty");
        }
    }

    public static Path fileIn(Path dataFolder) {
        return dataFolder.resolve("credentials");
    }

    /** Reads the keys from a file in the format of AWS's shared credentials, which the first call generates. */
    public static Credentials loadOrGenerate(Path file) throws IOException {
        if (Files.notExists(file)) {
            String accessKey = Secrets.randomHex(10).toUpperCase(Locale.ROOT);
            PrivateFiles.write(
                    file,
                    "[default]\n" + ACCESS_KEY + " = " + accessKey + "\n" + SECRET_KEY + " = " + Secrets.randomHex(20)
                            + "\n");
        }
        try (InputStream in = Files.newInputStream(file)) {
            Properties fields = new Properties();
            fields.load(in);
            return new Credentials(
                    fields.getProperty(ACCESS_KEY, "").strip(),
                    fields.getProperty(SECRET_KEY, "").strip());
        } catch (IllegalArgumentException e) {
            throw new OnefoldException(
                    file + " holds no usable " + ACCESS_KEY + " and " + SECRET_KEY
                            + "; correct it, or delete it to have new keys generated",
                    e);
        }
    }

    @Override
    public String toString() {
        return "Credentials[" + accessKey + "]";
    }
}

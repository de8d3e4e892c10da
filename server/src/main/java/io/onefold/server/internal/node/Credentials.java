package io.onefold.server.internal.node;

import io.onefold.core.OnefoldException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An S3 user's pair of keys. The first user's are in a file in the store's folders. */
public record Credentials(String accessKey, String secretKey) {
    public static final String FILE = "credentials";

    private static final Logger LOG = LoggerFactory.getLogger(Credentials.class);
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

    /** Reads the keys from a file in the format of AWS's shared credentials, which the first call generates. */
    public static Credentials loadOrGenerate(DataFolders folders) throws IOException {
        if (folders.read(FILE).isEmpty()) {
            String accessKey = Secrets.randomHex(10).toUpperCase(Locale.ROOT);
            folders.write(FILE, new Credentials(accessKey, Secrets.randomHex(20)).toFileContent());
        }
        Optional<Credentials> keys = loadAndSpread(folders);
        if (keys.isEmpty()) {
            String files = folders.read(FILE).stream()
                    .map(copy -> copy.file().toString())
                    .collect(Collectors.joining(", "));
            throw new OnefoldException("there is no usable " + ACCESS_KEY + " and " + SECRET_KEY + " in " + files
                    + "; correct the file, or delete it to have new keys generated");
        }
        return keys.get();
    }

    /** Reads the newest usable copy, and gives it to every folder. */
    public static Optional<Credentials> loadAndSpread(DataFolders folders) throws IOException {
        List<Path> unusable = new ArrayList<>();
        for (DataFolders.Copy copy : folders.read(FILE)) {
            Optional<Credentials> keys = parseIfUsable(copy.content());
            if (keys.isPresent()) {
                unusable.forEach(file -> LOG.warn("{} holds no usable keys, and is replaced by {}", file, copy.file()));
                folders.spread(copy);
                return keys;
            }
            unusable.add(copy.file());
        }
        return Optional.empty();
    }

    /** Whether any folder's file has this access key. */
    public static boolean isOnFile(DataFolders folders, String accessKey) throws IOException {
        return folders.read(FILE).stream()
                .flatMap(copy -> parseIfUsable(copy.content()).stream())
                .anyMatch(keys -> keys.accessKey.equals(accessKey));
    }

    private static Optional<Credentials> parseIfUsable(String content) {
        try {
            return Optional.of(parse(content));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    /**
     * Reads one profile of AWS's shared credentials, or the two variables of an environment file.
     *
     * @throws IllegalArgumentException with a message that quotes nothing of the text
     */
    public static Credentials parse(String content) {
        String text = content.replace("\uFEFF", "");
        return new Credentials(field(text, ACCESS_KEY), field(text, SECRET_KEY));
    }

    private static String field(String text, String name) {
        List<String> values = Pattern.compile("(?im)^\\h*+(?:export\\h++)?" + name + "\\h*+[=:](.*)")
                .matcher(text)
                .results()
                .map(line -> line.group(1).strip().replaceFirst("^(['\"])(.*)\\1$", "$2"))
                .toList();
        if (values.size() != 1) {
            throw new IllegalArgumentException(
                    "it must have one line '" + name + " = ...' in UTF-8, and has " + values.size());
        }
        return values.getFirst();
    }

    /** In the format of AWS's shared credentials. */
    public String toFileContent() {
        return "[default]\n" + ACCESS_KEY + " = " + accessKey + "\n" + SECRET_KEY + " = " + secretKey + "\n";
    }

    @Override
    public String toString() {
        return "Credentials[" + accessKey + "]";
    }
}

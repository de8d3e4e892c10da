package io.onefold.server.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.Secret;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes secrets of files and variables as people save them. No message quotes what they hold. */
final class Passphrases {
    private static final int MAX_FILE_BYTES = 4096;
    private static final Pattern WRAPPING = Pattern.compile("\\A\uFEFF|(?<![\r\n])[\r\n]++\\z");

    private Passphrases() {}

    /** The secret that one of these gives. The two options come before the variable, which may be left from elsewhere. */
    static Optional<Secret> choose(
            Terminal terminal, @Nullable String keyFile, @Nullable String passphraseFile, String variable)
            throws IOException {
        if (keyFile != null && passphraseFile != null) {
            throw new UsageException(
                    "give a key file or a passphrase file, not both '" + keyFile + "' and '" + passphraseFile + "'");
        }
        if (keyFile != null) {
            return Optional.of(Secret.keyFile(file(keyFile)));
        }
        if (passphraseFile != null) {
            return Optional.of(of(read(file(passphraseFile)), passphraseFile));
        }
        return terminal.variableEvenIfEmpty(variable).map(text -> of(text, variable));
    }

    private static Path file(String argument) {
        if (argument.isEmpty() || Files.isDirectory(Path.of(argument))) {
            throw new UsageException("'" + argument + "' is not a file, so it holds no key or passphrase");
        }
        return Path.of(argument);
    }

    private static String read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) {
                throw new UsageException(file + " is over 4 KiB, too long for a passphrase; is it a key file?");
            }
            return new String(bytes, UTF_8);
        }
    }

    /** An empty one, as from an unset shell variable, must not pass for a wish to leave the store unencrypted. */
    static Secret of(String text, String source) {
        String passphrase = WRAPPING.matcher(text).replaceAll("");
        if (passphrase.isBlank()) {
            throw new UsageException("the passphrase in " + source + " is empty");
        }
        if (passphrase.contains("\uFFFD") || passphrase.contains("\0")) {
            throw new UsageException("the passphrase in " + source + " is not UTF-8 text");
        }
        if (passphrase.lines().count() > 1) {
            throw new UsageException("the passphrase in " + source + " has more than one line");
        }
        return Secret.passphrase(passphrase);
    }
}

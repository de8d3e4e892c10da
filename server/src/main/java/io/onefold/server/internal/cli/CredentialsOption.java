package io.onefold.server.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.server.internal.node.Credentials;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --credentials-file} option. A secret on the command line would show in every list of processes. */
final class CredentialsOption {
    private static final int MAX_FILE_BYTES = 4096;

    @Option(
            names = "--credentials-file",
            paramLabel = "FILE|-",
            description = "Take the new pair from this AWS credentials file, and generate none.")
    private @Nullable String file;

    boolean isGiven() {
        return file != null;
    }

    @Nullable
    Credentials read(Terminal terminal) throws IOException {
        if (file == null) {
            return null;
        }
        if (file.equals("-")) {
            return parse(terminal.in(), "standard input");
        }
        if (Files.isDirectory(Path.of(file))) {
            throw new UsageException("'" + file + "' is not a file, so it holds no keys");
        }
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            return parse(in, file);
        }
    }

    private static Credentials parse(InputStream in, String source) throws IOException {
        byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
        if (bytes.length > MAX_FILE_BYTES) {
            throw new UsageException(source + " is over 4 KiB, too long for one pair of keys");
        }
        try {
            return Credentials.parse(new String(bytes, UTF_8));
        } catch (IllegalArgumentException e) {
            throw new UsageException(source + " holds no usable keys: " + e.getMessage());
        }
    }
}

package io.onefold.server.internal.cli;

import io.onefold.core.Secret;
import io.onefold.core.WrongKeyException;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a store's secret comes from. It is never an argument, since every user of the machine can see those. */
final class KeyOption {
    private static final String VARIABLE = "ONEFOLD_PASSPHRASE";

    @Option(
            names = "--key-file",
            paramLabel = "FILE",
            description = "Encrypt a new store, or unlock one, with this key.")
    private @Nullable String keyFile;

    @Option(
            names = "--passphrase-file",
            paramLabel = "FILE",
            description = "The same, with the passphrase in FILE. ONEFOLD_PASSPHRASE can give it too.")
    private @Nullable String passphraseFile;

    interface Opener<T> {
        T open() throws IOException;
    }

    boolean isGiven(Terminal terminal) {
        return keyFile != null
                || passphraseFile != null
                || terminal.variableEvenIfEmpty(VARIABLE).isPresent();
    }

    /** Hands the secret to {@code builder} and opens. If none was given and a passphrase is needed, it asks for that. */
    <T> T unlock(Terminal terminal, Consumer<Secret> builder, Opener<T> opener) throws IOException {
        Optional<Secret> given = Passphrases.choose(terminal, keyFile, passphraseFile, VARIABLE);
        if (given.isPresent()) {
            builder.accept(given.get());
            return opener.open();
        }
        try {
            return opener.open();
        } catch (WrongKeyException locked) {
            if (!locked.needsPassphrase()) {
                throw new WrongKeyException(locked.getMessage() + " with --key-file", false);
            }
            String typed = terminal.askInSecret("Passphrase: ")
                    .orElseThrow(() -> new WrongKeyException(
                            locked.getMessage() + " in " + VARIABLE + " or with --passphrase-file", true));
            builder.accept(Passphrases.of(typed, "your answer"));
            return opener.open();
        }
    }
}

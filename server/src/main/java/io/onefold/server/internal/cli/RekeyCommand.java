package io.onefold.server.internal.cli;

import io.onefold.core.Onefold;
import io.onefold.core.OnefoldBuilder;
import io.onefold.core.OnefoldException;
import io.onefold.core.Secret;
import io.onefold.server.internal.cluster.node.StoppedNode;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "rekey",
        header = "Change an encrypted store's key file or passphrase.",
        description =
                "%nNo data is rewritten. It needs all of the store's folders, and no server may hold them. The new passphrase can also come from ONEFOLD_NEW_PASSPHRASE, or be typed.%n",
        footer = {"%nExample:", "  onefold rekey --key-file old.key --new-key-file new.key"})
final class RekeyCommand implements Subcommand {
    private static final String VARIABLE = "ONEFOLD_NEW_PASSPHRASE";

    @Mixin
    private DataOption data = new DataOption();

    @Option(names = "--new-key-file", paramLabel = "FILE", description = "The key from now on.")
    private @Nullable String keyFile;

    @Option(names = "--new-passphrase-file", paramLabel = "FILE", description = "The passphrase from now on.")
    private @Nullable String passphraseFile;

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    public int run(Terminal terminal) throws IOException {
        Optional<Secret> given = Passphrases.choose(terminal, keyFile, passphraseFile, VARIABLE);
        Supplier<Secret> next = () -> given.orElseGet(() -> ask(terminal));
        boolean isNode = data.folders().areANodes();
        Secret secret = isNode ? rekeyNode(terminal, next) : rekeyStore(terminal, next);
        json.print(
                terminal,
                Map.of("opensWith", secret.toString()),
                (isNode ? "this node" : "the store") + " now opens only with the new " + secret);
        return Cli.SUCCESS;
    }

    private Secret rekeyStore(Terminal terminal, Supplier<Secret> next) throws IOException {
        OnefoldBuilder builder = data.builder(data.folders()).createIfMissing(false);
        try (Onefold store = data.key.unlock(terminal, builder::encryption, builder::open)) {
            if (!store.protection().isEncrypted()) {
                throw new OnefoldException("the store is not encrypted, and only a new store can be");
            }
            Secret secret = next.get();
            store.maintenance().changeSecret(secret);
            return secret;
        }
    }

    private Secret rekeyNode(Terminal terminal, Supplier<Secret> next) throws IOException {
        AtomicReference<@Nullable Secret> old = new AtomicReference<>();
        return data.key.unlock(terminal, old::set, () -> StoppedNode.rekey(data.folders(), old.get(), next));
    }

    private static Secret ask(Terminal terminal) {
        String typed = terminal.askInSecret("New passphrase: ")
                .orElseThrow(() -> new UsageException("give --new-key-file, --new-passphrase-file or " + VARIABLE));
        Secret secret = Passphrases.of(typed, "your answer");
        if (!terminal.askInSecret("The same again: ").equals(Optional.of(typed))) {
            throw new UsageException("the two passphrases differ, so nothing was changed");
        }
        return secret;
    }
}

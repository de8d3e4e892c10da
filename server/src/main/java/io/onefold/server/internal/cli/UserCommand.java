package io.onefold.server.internal.cli;

import io.onefold.core.OnefoldException;
import io.onefold.objects.Users;
import io.onefold.server.internal.node.Credentials;
import io.onefold.server.internal.storage.Accounts;
import io.onefold.server.internal.storage.IssuedKey;
import io.onefold.server.internal.storage.Listing;
import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.storage.UserSummary;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "user",
        header = "Add, list and remove S3 users, and change their keys.",
        description = {
            "",
            "  add NAME                add a user with a new key, and any missing store",
            "  list [NAME]             list the users and their access keys",
            "  rm NAME                 remove a user who owns no bucket",
            "  add-key NAME            give a user one more key",
            "  rm-key NAME ACCESS_KEY  revoke one key",
            "  rotate NAME             replace all of a user's keys with a new one",
            "%nA secret key is shown once, as an AWS credentials file. A running server honours each change at once.%n"
        },
        footer = {"%nExample:", "  (umask 077 && onefold user add laptop >laptop.credentials)"})
final class UserCommand implements Subcommand {
    private static final String OWN_KEYS = "the pair that serve starts with stays valid: change ONEFOLD_ACCESS_KEY and"
            + " ONEFOLD_SECRET_KEY, or the file 'credentials' in the store, and restart";

    @Parameters(arity = "1..*", paramLabel = "ACTION [NAME]", hideParamSyntax = true, description = "One of the above.")
    private List<String> words = new ArrayList<>();

    @Mixin
    private CredentialsOption credentials = new CredentialsOption();

    @Mixin
    private DataOption data = new DataOption();

    @Mixin
    private JsonOption json = new JsonOption();

    private interface Issue {
        IssuedKey to(Accounts accounts, String name, @Nullable Credentials pair) throws IOException;
    }

    @Override
    public int run(Terminal terminal) throws IOException {
        switch (words.getFirst()) {
            case "add" -> issue(terminal, Accounts::add, "added the user ");
            case "add-key" -> issue(terminal, Accounts::addKey, "added a key for ");
            case "rotate" -> issue(terminal, Accounts::rotate, "replaced all keys of ");
            case "list", "ls" -> list(terminal);
            case "rm" -> remove(terminal);
            case "rm-key" -> revoke(terminal);
            default -> throw new UsageException("the actions are add, list, rm, add-key, rm-key and rotate");
        }
        return Cli.SUCCESS;
    }

    private void issue(Terminal terminal, Issue issue, String outcome) throws IOException {
        requireWords(2, 2, "NAME", true);
        boolean mayCreateStore = words.getFirst().equals("add");
        String name = name();
        Credentials pair = credentials.read(terminal);
        if (pair != null) {
            requireNotTheServersOwn(terminal, pair);
        }
        boolean isNew = mayCreateStore && data.folders().present().isEmpty();
        try (Storage storage = mayCreateStore ? data.openOrCreate(terminal, true, false) : data.open(terminal)) {
            if (isNew) {
                terminal.say("made a new store in " + data.folders().given().getFirst()
                        + (storage.condition().encrypted() ? ", encrypted" : ", without encryption"));
            }
            IssuedKey key = issue.to(storage.accounts(), name, pair);
            CommandAudit.recordNewKey(terminal.audit(), key);
            String secretKey = key.secretKey();
            if (secretKey == null) {
                json.print(terminal, key, outcome + name + "; the access key is " + key.accessKey());
            } else {
                json.print(
                        terminal,
                        key,
                        new Credentials(key.accessKey(), secretKey)
                                .toFileContent()
                                .strip());
                terminal.say(outcome + name + "; the secret key cannot be shown again");
            }
        }
        if (name.equals(Users.FIRST)) {
            terminal.say(OWN_KEYS);
        }
    }

    private void list(Terminal terminal) throws IOException {
        requireWords(1, 2, "[NAME]", false);
        DateTimeFormatter time = Text.timeFormat();
        try (Storage storage = data.open(terminal)) {
            Accounts accounts = storage.accounts();
            Listing.Source<UserSummary> users =
                    words.size() == 1 ? accounts::forAllUsers : page -> page.accept(List.of(accounts.user(name())));
            ListingOutput.print(
                    terminal,
                    json,
                    "users",
                    users,
                    user -> String.format(
                            Locale.ROOT,
                            "%-19s  %s  %s",
                            user.name().equals(Users.FIRST) ? "(built in)" : time.format(user.created()),
                            user.name(),
                            keysOf(user)));
        }
    }

    private static String keysOf(UserSummary user) {
        String keys = Text.printable(String.join(" ", user.accessKeys()));
        if (user.name().equals(Users.FIRST)) {
            return (keys + " (also the pair that serve starts with)").strip();
        }
        return keys.isEmpty() ? "(no keys)" : keys;
    }

    private void remove(Terminal terminal) throws IOException {
        requireWords(2, 2, "NAME", false);
        String name = name();
        try (Storage storage = data.open(terminal)) {
            storage.accounts().remove(name);
        }
        json.print(terminal, Map.of("removed", name), "removed the user " + name);
    }

    private void revoke(Terminal terminal) throws IOException {
        requireWords(3, 3, "NAME ACCESS_KEY", false);
        String name = name();
        String accessKey = words.get(2);
        try (Storage storage = data.open(terminal)) {
            // This message does not repeat the argument, which may be the secret half of the pair.
            if (!storage.accounts().user(name).accessKeys().contains(accessKey)) {
                throw new OnefoldException(name + " has no such access key; "
                        + (name.equals(Users.FIRST) ? OWN_KEYS : "'onefold user list' shows them"));
            }
            storage.accounts().revokeKey(name, accessKey);
        }
        json.print(
                terminal, Map.of("revoked", accessKey), "revoked the key " + Text.printable(accessKey) + " of " + name);
    }

    /** Surplus words are not repeated, as picocli would: they may be a secret key. */
    private void requireWords(int min, int max, String shape, boolean takesPair) {
        String command = "'onefold user " + words.getFirst() + " " + shape + "'";
        if (words.size() < min || words.size() > max) {
            throw new UsageException(
                    "write " + command + (takesPair ? ", and any keys of your own in a --credentials-file" : ""));
        }
        if (credentials.isGiven() && !takesPair) {
            throw new UsageException(command + " takes no --credentials-file");
        }
    }

    /** The server would take it for the first user's, so it would have rights that the named user lacks. */
    private void requireNotTheServersOwn(Terminal terminal, Credentials pair) throws IOException {
        if (terminal.variable("ONEFOLD_ACCESS_KEY").equals(Optional.of(pair.accessKey()))
                || Credentials.isOnFile(data.folders(), pair.accessKey())) {
            throw new OnefoldException("that access key is the one that serve starts with, which is the user "
                    + Users.FIRST + "'s; give another");
        }
    }

    private String name() throws IOException {
        Users.checkName(words.get(1));
        return words.get(1);
    }
}

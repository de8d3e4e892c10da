package io.onefold.objects.internal;

import io.onefold.objects.AccessKey;
import io.onefold.objects.Limits;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.Page;
import io.onefold.objects.UserInfo;
import io.onefold.objects.Users;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.UserEntry;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.table.Scan;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.Transaction;
import io.onefold.objects.internal.table.View;
import java.io.IOException;
import java.security.SecureRandom;
import java.security.Signer;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The calls on users. */
record Accounts(Table table, InstantSource clock) implements Users {

    private static final Pattern KEY_ID = Pattern.compile("[!-~&&[^/,:]]{1,128}");
    private static final int MIN_SECRET_CHARACTERS = 8;
    private static final int MAX_SECRET_CHARACTERS = 1024;
    private static final String CAPITALS_AND_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

    static UserEntry require(View view, String name) throws IOException {
        return find(view, name)
                .orElseThrow(() -> new ObjectStoreException(Reason.NO_SUCH_USER, "there is no user '" + name + "'"));
    }

    private static Optional<UserEntry> find(View view, String name) throws IOException {
        Entry entry = view.get(Names.USERS.key(name));
        return entry != null
                ? Optional.of(UserEntry.decode(entry))
                : Optional.of(UserEntry.FIRST).filter(first -> name.equals(FIRST));
    }

    @Override
    public AccessKey add(String name) throws IOException {
        return add(name, newKey());
    }

    @Override
    public AccessKey add(String name, AccessKey key) throws IOException {
        Rules.checkNewUser(name);
        return table.write(transaction -> {
            if (find(transaction, name).isPresent()) {
                throw new ObjectStoreException(Reason.USER_ALREADY_EXISTS, "user '" + name + "' exists already");
            }
            return give(transaction, new UserEntry(name, clock.instant(), List.of()), key);
        });
    }

    @Override
    public AccessKey addKey(String name) throws IOException {
        return addKey(name, newKey());
    }

    @Override
    public AccessKey addKey(String name, AccessKey key) throws IOException {
        return table.write(transaction -> give(transaction, require(transaction, name), key));
    }

    @Override
    public AccessKey replaceKeys(String name) throws IOException {
        return replaceKeys(name, newKey());
    }

    @Override
    public AccessKey replaceKeys(String name, AccessKey key) throws IOException {
        return table.write(transaction -> give(transaction, revokeAll(transaction, require(transaction, name)), key));
    }

    @Override
    public void revokeKey(String name, String keyId) throws IOException {
        table.write(transaction -> {
            UserEntry user = require(transaction, name);
            if (!user.keyIds().contains(keyId)) {
                // The id is left out, since someone may have given the secret by mistake.
                throw new ObjectStoreException(
                        Reason.NO_SUCH_USER, "user '" + name + "' has no stored key with that id");
            }
            transaction.delete(Names.KEYS.key(keyId));
            transaction.put(user.withKeyIds(user.keyIds().stream()
                            .filter(id -> !id.equals(keyId))
                            .toList())
                    .encode());
            return user;
        });
    }

    @Override
    public void remove(String name) throws IOException {
        if (name.equals(FIRST)) {
            throw new ObjectStoreException(
                    Reason.USER_IN_USE, "the first user cannot be removed; revoke its keys instead");
        }
        table.write(transaction -> {
            UserEntry user = require(transaction, name);
            Scan buckets = transaction.scan(Names.BUCKETS.prefix(""), Keys.first());
            for (Entry entry = buckets.next(); entry != null; entry = buckets.next()) {
                BucketEntry bucket = BucketEntry.decode(entry);
                if (bucket.owner().equals(name)) {
                    throw new ObjectStoreException(
                            Reason.USER_IN_USE,
                            "user '" + name + "' owns bucket '" + bucket.name()
                                    + "'; delete that first, or revoke the user's keys instead");
                }
            }
            transaction.delete(Names.USERS.key(name));
            return revokeAll(transaction, user);
        });
    }

    @Override
    public Optional<UserInfo> find(String name) throws IOException {
        return table.read(view -> find(view, name).map(user -> user));
    }

    @Override
    public Page<UserInfo> list(ListQuery query) throws IOException {
        return table.read(view -> {
            View withFirst = view.get(Names.USERS.key(FIRST)) == null ? view.with(UserEntry.FIRST.encode()) : view;
            return Listing.<UserInfo>of(withFirst, Names.USERS, query.withDelimiter(""), "", UserEntry::decode);
        });
    }

    @Override
    public Optional<Signer> signer(String keyId) throws IOException {
        return table.read(view -> {
            Entry entry = view.get(Names.KEYS.key(keyId));
            return entry == null ? Optional.empty() : Optional.of(UserEntry.decodeKey(entry));
        });
    }

    private static AccessKey give(Transaction transaction, UserEntry user, AccessKey key) throws IOException {
        check(key);
        if (transaction.get(Names.KEYS.key(key.id())) != null) {
            throw new ObjectStoreException(Reason.USER_ALREADY_EXISTS, "a key with that id exists already");
        }
        if (user.keyIds().size() >= Limits.MAX_USER_KEYS) {
            throw new ObjectStoreException(
                    Reason.INVALID_REQUEST, "a user has at most " + Limits.MAX_USER_KEYS + " keys; revoke one first");
        }
        transaction.put(user.withKeyIds(Stream.concat(user.keyIds().stream(), Stream.of(key.id()))
                        .toList())
                .encode());
        transaction.put(user.encodeKey(key));
        return key;
    }

    private static UserEntry revokeAll(Transaction transaction, UserEntry user) {
        user.keyIds().forEach(id -> transaction.delete(Names.KEYS.key(id)));
        return user.withKeyIds(List.of());
    }

    private static void check(AccessKey key) throws ObjectStoreException {
        Rules.checkText(key.secret(), "a secret key");
        if (!KEY_ID.matcher(key.id()).matches()) {
            throw new ObjectStoreException(
                    Reason.INVALID_ARGUMENT,
                    "an access key has 1 to 128 printable ASCII characters, and no space, slash, comma or colon");
        }
        if (key.secret().length() < MIN_SECRET_CHARACTERS || key.secret().length() > MAX_SECRET_CHARACTERS) {
            throw new ObjectStoreException(
                    Reason.INVALID_ARGUMENT,
                    "a secret key has " + MIN_SECRET_CHARACTERS + " to " + MAX_SECRET_CHARACTERS + " characters");
        }
    }

    /** As long as Amazon's, and with nothing that a shell, a URL or a configuration file needs quoted. */
    private static AccessKey newKey() {
        return new AccessKey(
                randomText(20, CAPITALS_AND_DIGITS),
                randomText(40, CAPITALS_AND_DIGITS + "abcdefghijklmnopqrstuvwxyz"));
    }

    private static String randomText(int length, String alphabet) {
        StringBuilder text = new StringBuilder();
        new SecureRandom().ints(length, 0, alphabet.length()).forEach(i -> text.append(alphabet.charAt(i)));
        return text.toString();
    }
}

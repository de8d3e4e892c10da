package io.onefold.server.internal.storage;

import io.onefold.objects.AccessKey;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.Users;
import io.onefold.server.internal.node.Credentials;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The users of a store that this process holds. */
final class EmbeddedAccounts implements Accounts {
    private final Holding holding;

    EmbeddedAccounts(Holding holding) {
        this.holding = holding;
    }

    @Override
    public IssuedKey add(String name, @Nullable Credentials pair) throws IOException {
        return pair == null ? generated(name, all().add(name)) : given(name, all().add(name, keyOf(pair)));
    }

    @Override
    public IssuedKey addKey(String name, @Nullable Credentials pair) throws IOException {
        return pair == null ? generated(name, all().addKey(name)) : given(name, all().addKey(name, keyOf(pair)));
    }

    @Override
    public IssuedKey rotate(String name, @Nullable Credentials pair) throws IOException {
        return pair == null
                ? generated(name, all().replaceKeys(name))
                : given(name, all().replaceKeys(name, keyOf(pair)));
    }

    @Override
    public void revokeKey(String name, String accessKey) throws IOException {
        all().revokeKey(name, accessKey);
    }

    @Override
    public void remove(String name) throws IOException {
        all().remove(name);
    }

    @Override
    public UserSummary user(String name) throws IOException {
        return all().find(name)
                .map(UserSummary::of)
                .orElseThrow(() -> new ObjectStoreException(Reason.NO_SUCH_USER, "there is no user '" + name + "'"));
    }

    @Override
    public Listing<UserSummary> users(String after) throws IOException {
        return Listing.of(all().list(ListQuery.all().withStartAfter(after)), UserSummary::of);
    }

    private Users all() throws IOException {
        return holding.objects().users();
    }

    private static AccessKey keyOf(Credentials pair) {
        return new AccessKey(pair.accessKey(), pair.secretKey());
    }

    private static IssuedKey generated(String name, AccessKey key) {
        return new IssuedKey(name, name, key.id(), key.secret());
    }

    private static IssuedKey given(String name, AccessKey key) {
        return new IssuedKey(name, name, key.id(), null);
    }
}

package io.onefold.server.internal.admin;

import io.onefold.server.internal.node.Credentials;
import io.onefold.server.internal.storage.Accounts;
import io.onefold.server.internal.storage.IssuedKey;
import io.onefold.server.internal.storage.Listing;
import io.onefold.server.internal.storage.UserSummary;
import io.onefold.server.internal.text.Json;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A server's users, reached through its admin API. Keys travel in bodies, since URLs end up in logs. */
final class RemoteAccounts implements Accounts {
    private final AdminClient client;

    RemoteAccounts(AdminClient client) {
        this.client = client;
    }

    @Override
    public IssuedKey add(String name, @Nullable Credentials pair) throws IOException {
        return issue(Route.ADD_USER, name, pair);
    }

    @Override
    public IssuedKey addKey(String name, @Nullable Credentials pair) throws IOException {
        return issue(Route.ADD_KEY, name, pair);
    }

    @Override
    public IssuedKey rotate(String name, @Nullable Credentials pair) throws IOException {
        return issue(Route.ROTATE_KEYS, name, pair);
    }

    @Override
    public void revokeKey(String name, String accessKey) throws IOException {
        call(Route.REVOKE_KEY, name, Json.write(new KeyBody(accessKey, null)));
    }

    @Override
    public void remove(String name) throws IOException {
        call(Route.DELETE_USER, name, "");
    }

    @Override
    public UserSummary user(String name) throws IOException {
        return Json.read(call(Route.GET_USER, name, ""), UserSummary.class);
    }

    @Override
    public Listing<UserSummary> users(String after) throws IOException {
        String page = client.call(Route.LIST_USERS, Map.of("after", after), BodyPublishers.noBody());
        return Json.read(page, Listing.class, UserSummary.class);
    }

    private IssuedKey issue(Route route, String name, @Nullable Credentials pair) throws IOException {
        String body = pair == null ? "" : Json.write(new KeyBody(pair.accessKey(), pair.secretKey()));
        return Json.read(call(route, name, body), IssuedKey.class);
    }

    private String call(Route route, String name, String body) throws IOException {
        return client.call(route, Map.of("name", name), BodyPublishers.ofString(body));
    }
}

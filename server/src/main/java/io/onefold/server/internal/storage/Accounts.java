package io.onefold.server.internal.storage;

import io.onefold.server.internal.node.Credentials;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A store's S3 users and their keys. A change holds from the next request on. Where no pair is given, one is generated. */
public interface Accounts {

    IssuedKey add(String name, @Nullable Credentials pair) throws IOException;

    IssuedKey addKey(String name, @Nullable Credentials pair) throws IOException;

    /** Puts one key in the place of all that the user has. */
    IssuedKey rotate(String name, @Nullable Credentials pair) throws IOException;

    void revokeKey(String name, String accessKey) throws IOException;

    /** Removes a user who owns no bucket. */
    void remove(String name) throws IOException;

    UserSummary user(String name) throws IOException;

    /** The page of users whose names follow {@code after}. */
    Listing<UserSummary> users(String after) throws IOException;

    /** Hands over every user in order, a page at a time. */
    default void forAllUsers(Listing.Handler<UserSummary> handler) throws IOException {
        Listing.forAll(this::users, handler);
    }
}

package io.onefold.objects;

import io.onefold.objects.internal.Rules;
import java.io.IOException;
import java.util.Optional;

/**
 * Those who can sign S3 requests. A change is on disk when it returns, and holds from the next request on. The Java API
 * itself asks for no user. Only Onefold implements this interface.
 *
 * <p>A name has 1 to 64 lower-case letters, digits, dots, hyphens and underscores, and starts with a letter or digit.
 * Grants and policies go by name, so they also hold for a later user who is given the same one.
 */
public interface Users {
    /** The user who is always there, and owns the buckets that are made with no owner. It has no special rights. */
    String FIRST = "onefold";

    /** The owner of a key, and the key. */
    record Signer(String user, AccessKey key) {}

    /** Refuses a name that {@link #add} would refuse, with no store at hand. */
    static void checkName(String name) throws ObjectStoreException {
        Rules.checkNewUser(name);
    }

    /** Adds a user with a new random key. */
    AccessKey add(String name) throws IOException;

    /** Adds a user with this key, and returns it. */
    AccessKey add(String name, AccessKey key) throws IOException;

    /** Gives a user one more key, a new random one. To rotate a key, add one, hand it out and revoke the old one. */
    AccessKey addKey(String name) throws IOException;

    /** Gives a user this key too, and returns it. */
    AccessKey addKey(String name, AccessKey key) throws IOException;

    /** Revokes all of a user's stored keys, and gives it a new random one, in one step. */
    AccessKey replaceKeys(String name) throws IOException;

    /** The same with this key, which it returns. */
    AccessKey replaceKeys(String name, AccessKey key) throws IOException;

    /** Revokes one key, and with it the URLs that it signed. */
    void revokeKey(String name, String keyId) throws IOException;

    /** Removes a user who owns no bucket, and its keys. */
    void remove(String name) throws IOException;

    /** Describes a user. */
    Optional<UserInfo> find(String name) throws IOException;

    /** Lists users by name. The query's delimiter is ignored. */
    Page<UserInfo> list(ListQuery query) throws IOException;

    /** Looks up a key by its id. */
    Optional<Signer> signer(String keyId) throws IOException;
}

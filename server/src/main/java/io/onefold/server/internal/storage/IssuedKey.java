package io.onefold.server.internal.storage;

import org.jspecify.annotations.Nullable;

/**
 * A key that a user has just got. Each component is a key of {@code user add --json}.
 *
 * @param id what ACLs and policies call the user, which is the name
 * @param secretKey null if the caller gave it
 */
public record IssuedKey(
        String name, String id, String accessKey, @Nullable String secretKey) {

    @Override
    public String toString() {
        return "IssuedKey[" + name + ", " + accessKey + "]";
    }
}

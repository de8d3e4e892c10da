package io.onefold.server.internal.storage;

import io.onefold.objects.UserInfo;
import java.time.Instant;
import java.util.List;

/** A user, as reports and the admin API show it. */
public record UserSummary(String name, Instant created, List<String> accessKeys) {

    static UserSummary of(UserInfo info) {
        return new UserSummary(info.name(), info.created(), info.keyIds());
    }
}

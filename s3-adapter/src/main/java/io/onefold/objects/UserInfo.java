package io.onefold.objects;

import java.time.Instant;
import java.util.List;

/** A user at one moment. Only Onefold implements this interface. */
public interface UserInfo {
    /** The name, which is also the user's id and display name in S3. */
    String name();

    /** When the user was added, to the millisecond. The first user is as old as 1970. */
    Instant created();

    /** The ids of the user's stored keys, oldest first. */
    List<String> keyIds();
}

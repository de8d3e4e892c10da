package io.onefold.objects;

import static io.onefold.objects.Fixtures.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.objects.ObjectStoreException.Reason;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class UsersTest extends ClockTestBase {
    @Test
    void keysAreRotatedAndRevoked() throws IOException {
        AccessKey first = objects.users().add("backup");
        AccessKey second = objects.users().addKey("backup");
        collectAndReopen();
        Users users = objects.users();
        assertThat(users.signer(first.id())).contains(new Users.Signer("backup", first));
        users.revokeKey("backup", first.id());
        assertThat(users.signer(first.id())).isEmpty();
        assertThat(users.signer(second.id())).isPresent();
        AccessKey third = users.replaceKeys("backup");
        assertThat(users.signer(second.id())).isEmpty();
        assertThat(users.find("backup").orElseThrow().keyIds()).containsExactly(third.id());
        assertThat(users.signer(third.id()).toString()).doesNotContain(third.secret());
    }

    @Test
    void anOwnerStaysUntilItsBucketsAreGone() throws IOException {
        Users users = objects.users();
        AccessKey key = users.add("web");
        objects.createBucket("site", "web", BucketSettings.defaults());
        assertThat(users.list(ListQuery.all()).entries()).map(UserInfo::name).containsExactly(Users.FIRST, "web");
        assertRefused(Reason.USER_IN_USE, () -> users.remove("web"));
        objects.deleteBucket("site");
        users.remove("web");
        assertThat(users.signer(key.id())).isEmpty();
        assertRefused(Reason.NO_SUCH_USER, () -> objects.createBucket("site", "web", BucketSettings.defaults()));
        assertRefused(Reason.USER_IN_USE, () -> users.remove(Users.FIRST));
    }

    @Test
    void nobodyTakesAnothersNameOrKey() throws IOException {
        Users users = objects.users();
        AccessKey key = users.add("one");
        assertRefused(Reason.USER_ALREADY_EXISTS, () -> users.add("one"));
        assertRefused(Reason.USER_ALREADY_EXISTS, () -> users.add(Users.FIRST));
        assertRefused(Reason.USER_ALREADY_EXISTS, () -> users.add("two", new AccessKey(key.id(), "another secret")));
        assertRefused(Reason.NO_SUCH_USER, () -> users.revokeKey(Users.FIRST, key.id()));
        for (String name : List.of("", "Upper", "a b", "*", "anonymous", "x".repeat(65))) {
            assertRefused(Reason.INVALID_ARGUMENT, () -> users.add(name));
        }
        assertThat(users.signer(key.id())).contains(new Users.Signer("one", key));
    }
}

package io.onefold.objects;

import static io.onefold.objects.Fixtures.assertRefused;
import static io.onefold.objects.Fixtures.body;
import static io.onefold.objects.Fixtures.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.objects.ObjectStoreException.Reason;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckTest extends StoreTestBase {
    private final List<Damage> found = new ArrayList<>();

    @Test
    void visitsEachObjectAndPartOfItsScopeOnce() throws IOException {
        objects.createBucket("other");
        objects.put("other", "a/far", body("far"));
        for (int i = 0; i < 300; i++) {
            objects.put(BUCKET, (i % 3 == 0 ? "a/" : "b/") + i, body(randomBytes(i, 400)));
            if (i == 200) {
                objects.merge();
            }
        }
        objects.deleteAll(BUCKET, List.of("a/0", "a/297", "b/1"));
        objects.putPart(
                BUCKET, "a/up", objects.createUpload(BUCKET, "a/up", PLAIN).uploadId(), 1, body("p"), PLAIN);

        assertThat(objects.verify("", "", found::add)).isEqualTo(299);
        assertThat(objects.check(BUCKET, "", found::add)).isEqualTo(298);
        assertThat(objects.check(BUCKET, "a/", found::add)).isEqualTo(99);
        assertThat(objects.check("", "a/", found::add)).isEqualTo(100);
        assertThat(found).isEmpty();
        assertRefused(Reason.NO_SUCH_BUCKET, () -> objects.check("absent", "", found::add));
    }
}

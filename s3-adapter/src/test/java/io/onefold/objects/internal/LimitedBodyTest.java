package io.onefold.objects.internal;

import static io.onefold.objects.Fixtures.assertRefused;
import static io.onefold.objects.Fixtures.body;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.objects.ObjectStoreException.Reason;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class LimitedBodyTest {
    @Test
    void aBodyMayReachItsLimitButNotPassIt() throws IOException {
        LimitedBody.Limit ten = sizeBytes -> Rules.checkSize(sizeBytes, 10);
        assertThat(new LimitedBody(body(new byte[10]), ten).readAllBytes()).hasSize(10);
        assertRefused(Reason.ENTITY_TOO_LARGE, () -> new LimitedBody(body(new byte[11]), ten).readAllBytes());
    }
}

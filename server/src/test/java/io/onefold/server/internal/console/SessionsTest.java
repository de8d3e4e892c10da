package io.onefold.server.internal.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class SessionsTest {
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private final Sessions sessions = new Sessions(() -> now);

    private boolean isOpen(Sessions.Session session) {
        return sessions.find(List.of("another port's", session.cookie()), session.proof())
                .isPresent();
    }

    @Test
    void oneEndsWhenItIsIdleAndAnotherWhenItIsOld() {
        Sessions.Session idle = sessions.open("ann");
        Sessions.Session busy = sessions.open("ann");

        for (int halfHours = 1; halfHours <= 24; halfHours++) {
            now = now.plus(Duration.ofMinutes(30));
            assertThat(isOpen(busy)).isEqualTo(halfHours < 24);
            if (halfHours == 2) {
                assertThat(isOpen(idle)).isFalse();
            }
        }
    }

    @Test
    void theLongestUnusedMakesRoom() {
        Sessions.Session used = sessions.open("ann");
        Sessions.Session unused = sessions.open("ann");
        assertThat(isOpen(used)).isTrue();

        for (int count = 2; count <= Sessions.MAX_SESSIONS; count++) {
            sessions.open("ann");
        }

        assertThat(isOpen(used)).isTrue();
        assertThat(isOpen(unused)).isFalse();
    }
}

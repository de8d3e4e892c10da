package io.onefold.server.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.server.internal.storage.ClusterStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClusterTextTest {
    private static String withDamaged(int packs) {
        return ClusterText.of(
                new ClusterStatus("id", "ok", null, "2+1", 1, 1, false, 64, 0, 0, 0, packs, 9, List.of()));
    }

    @Test
    void damagedPacksAreNamedAlsoWhenAllNodesAreUp() {
        assertThat(withDamaged(2)).contains("status    ok\ndamage    2 packs gave wrong bytes; 'onefold repair'");
        assertThat(withDamaged(0)).doesNotContain("damage");
    }
}

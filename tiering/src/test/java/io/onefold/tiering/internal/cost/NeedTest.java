package io.onefold.tiering.internal.cost;

import static io.onefold.tiering.internal.cost.RoundPrices.TODAY;
import static io.onefold.tiering.internal.cost.RoundPrices.need;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class NeedTest {
    @Test
    void aSumSpreadsAllRestoresOverTheLongerLife() {
        assertThat(need(10, 5, 1).plus(need(100, 1, 2), TODAY)).isEqualTo(need(100, 1.5, 3));
        assertThat(Need.NONE.plus(need(10, 5, 1), TODAY)).isEqualTo(need(10, 5, 1));
        assertThat(need(10, 5, 1).plus(Need.NONE, TODAY)).isEqualTo(need(10, 5, 1));
    }

    @Test
    void aRunningSumForgetsTheFilesThatHaveExpired() {
        Need sum = Need.NONE;
        for (int day = 0; day < 100; day++) {
            sum = sum.plus(need(day + 7, 1, 1), TODAY + day);
        }

        assertThat(sum.restoresPerDay()).isCloseTo(7, within(0.001f));
    }

    @Test
    void theOrderOfASumDoesNotDecideATie() {
        Need open = new Need(Need.UNKNOWN, 1, 1);

        assertThat(open.plus(need(365, 1, 1), TODAY))
                .isEqualTo(need(365, 1, 1).plus(open, TODAY))
                .isEqualTo(new Need(Need.UNKNOWN, 2, 2));
    }

    @Test
    void aSumNeverOverflows() {
        Need most = need(10, Float.MAX_VALUE, Integer.MAX_VALUE);

        assertThat(most.plus(most, TODAY)).isEqualTo(most);
    }
}

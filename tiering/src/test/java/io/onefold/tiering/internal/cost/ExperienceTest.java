package io.onefold.tiering.internal.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class ExperienceTest {
    /** A cold container and a hot one of 100 live bytes each, in which 50 and 10 dead ones stay, and an empty one of 40. */
    private static Experience after(Experience before, int today, int references, boolean compacts) {
        Census census = new Census(before);
        census.addContainer(true, 1000, 150, 100, 100L * references, true);
        census.addContainer(false, 1000, 110, 100, 100L * references, true);
        census.addContainer(false, 1000, 40, 0, 0, false);
        return before.after(census, today, compacts);
    }

    @Test
    void eachCollectionWeighsAsMuchAsTheDaysBeforeIt() {
        Experience first = after(Experience.NONE, 1010, 2, true);
        assertThat(first.references()).isEqualTo(2);
        assertThat(first.lifeDays()).isCloseTo(50, within(1e-9));

        assertThat(after(first, 1040, 6, true).references()).isEqualTo(5);
        assertThat(after(first, 5000, 6, true).references()).isEqualTo(6);
    }

    @Test
    void deadBytesCountOnlyWhereTheyAreNotCompacted() {
        assertThat(after(Experience.NONE, 1365, 1, true).lingering()).isCloseTo(1 - 0.5 / 6, within(1e-9));
        assertThat(after(Experience.NONE, 1365, 1, false).lingering()).isCloseTo(1 - 0.7 / 3, within(1e-9));
    }

    @Test
    void aClockThatWasFarAheadDoesNotStopIt() {
        Experience corrected = after(after(Experience.NONE, 50_000, 2, true), 1010, 2, true);

        assertThat(after(corrected, 1375, 6, true).references()).isEqualTo(6);
    }
}

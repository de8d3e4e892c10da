package io.onefold.tiering.internal.simulate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.onefold.tiering.internal.cost.Prices;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class BillerTest {
    @Test
    void chargesForStorageAndForFallingShortOfTheMinimums() throws IOException {
        Biller biller = new Biller(Prices.load("aws"));

        biller.object(true, 64 << 10, 45);

        // Half the size for half the time is a quarter of what is billed.
        double used = 0.004 / 16_384 * 45 / 30.4375;
        assertThat(biller.bill().storage()).isCloseTo(used, withinPercentage(1e-6));
        assertThat(biller.bill().minimums()).isCloseTo(3 * used, withinPercentage(1e-6));
        assertThat(biller.bill().total()).isCloseTo(4 * used + 0.00002, withinPercentage(1e-6));
    }

    @Test
    void chargesEgressOnlyForWhatLeavesTheCloud() throws IOException {
        Biller biller = new Biller(Prices.load("aws"));

        biller.download(true, 1000, 1 << 30, false);
        biller.download(false, 1000, 1 << 30, true);

        assertThat(biller.bill().gets()).isCloseTo(0.0104, withinPercentage(1e-6));
        assertThat(biller.bill().retrieval()).isCloseTo(0.03, withinPercentage(1e-6));
        assertThat(biller.bill().total()).isCloseTo(0.0104 + 0.03 + 0.09, withinPercentage(1e-6));
    }
}

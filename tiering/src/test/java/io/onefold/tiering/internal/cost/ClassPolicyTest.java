package io.onefold.tiering.internal.cost;

import static io.onefold.tiering.internal.cost.RoundPrices.MIB;
import static io.onefold.tiering.internal.cost.RoundPrices.PRICES;
import static io.onefold.tiering.internal.cost.RoundPrices.TODAY;
import static io.onefold.tiering.internal.cost.RoundPrices.need;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class ClassPolicyTest {
    private final ClassPolicy policy = new ClassPolicy(PRICES, Classes.MIXED, TODAY, RoundPrices.assumed(true));

    @Test
    void aCopyCostsItsInsertStorageAndRestores() {
        assertThat(policy.newCopy(false, MIB, 100, 0, 0.2)).isCloseTo(1 + 500 + 20, within(1e-9));
        assertThat(policy.newCopy(false, MIB, 100, 15, 0.2)).isCloseTo(1 + 575 + 20, within(1e-9));
        assertThat(policy.newCopy(true, MIB, 100, 0, 0.2)).isCloseTo(4 + 100 + 220, within(1e-9));
        assertThat(policy.newCopy(true, MIB, 10, 0, 0.2)).isCloseTo(4 + 90 + 22, within(1e-9));
    }

    @Test
    void whatCollectionsHaveMeasuredReplacesTheGuesses() {
        // Eight files at a time, 200 days of life and 45 of waiting, and half as much again in cold containers.
        ClassPolicy measured = new ClassPolicy(
                PRICES, Classes.MIXED, TODAY, new Experience(TODAY, 365, true, 8, 0.005, 45, 0.5, 0.5, 16 * MIB));

        // 1,226 + 1,600 r against 349 + 17,600 r.
        assertThat(measured.wantsCold(MIB, need(7, 0.054, 1))).isTrue();
        assertThat(measured.wantsCold(MIB, need(7, 0.056, 1))).isFalse();
        assertThat(measured.wantsCold(MIB, new Need(Need.UNKNOWN, 0.054f, 1))).isTrue();
        assertThat(measured.wantsCold(MIB, new Need(Need.UNKNOWN, 0.056f, 1))).isFalse();
    }

    @Test
    void smallContainersAndScatteredBlocksCostRequests() {
        ClassPolicy scattered =
                new ClassPolicy(PRICES, Classes.MIXED, TODAY, new Experience(TODAY, 365, true, 5, 0, 0, 0, 1, MIB));

        assertThat(scattered.newCopy(true, MIB, 100, 0, 0.2)).isCloseTo(64 + 100 + 230, within(1e-9));
    }

    @Test
    void theMinimumDurationKeepsShortLivesHot() {
        // Cold costs 94; hot 91 for 3 days and the 15 until a collection, and 96 for 4.
        assertThat(policy.wantsCold(MIB, need(3, 0, 5))).isFalse();
        assertThat(policy.wantsCold(MIB, need(4, 0, 5))).isTrue();
    }

    @Test
    void restoresKeepABlockHot() {
        // 5,076 + 1,000 r against 1,019 + 11,000 r.
        assertThat(policy.wantsCold(MIB, need(1000, 0.39, 5))).isTrue();
        assertThat(policy.wantsCold(MIB, need(1000, 0.41, 5))).isFalse();
    }

    @Test
    void aFirstReferenceIsExpectedToBecomeFive() {
        assertThat(policy.wantsCold(MIB, need(1, 0, 1))).isTrue();
        assertThat(policy.wantsCold(MIB, need(1000, 0.079, 1))).isTrue();
        assertThat(policy.wantsCold(MIB, need(1000, 0.082, 1))).isFalse();
    }

    @Test
    void requestPricesKeepSmallBlocksHot() throws Exception {
        ClassPolicy aws = new ClassPolicy(Prices.load("aws"), Classes.MIXED, TODAY, RoundPrices.assumed(true));
        Need readYearly = need(1000, 1 / 365.0, 5);

        assertThat(aws.wantsCold(64 << 10, readYearly)).isTrue();
        assertThat(aws.wantsCold(1 << 10, readYearly)).isFalse();
    }

    @Test
    void aHotCopyMustPayForAllItsStorage() {
        // 5,076 + 1,000 r against 11,000 r.
        assertThat(policy.wantsHotCopy(MIB, need(1000, 0.50, 5))).isFalse();
        assertThat(policy.wantsHotCopy(MIB, need(1000, 0.51, 5))).isTrue();
    }

    @Test
    void filesWithNoExpiryThatMayBeGoneBuyNoHotCopy() {
        assertThat(policy.wantsHotCopy(MIB, new Need(Need.UNKNOWN, 90 * 0.09f, 90)))
                .isFalse();
        assertThat(policy.wantsHotCopy(MIB, new Need(Need.UNKNOWN, 90 * 0.11f, 90)))
                .isTrue();
    }

    @Test
    void aCollectionKeepsTheCopyThatIsCheaperToday() {
        // They meet at 0.4 a day, which seven files that expire in turn reach at an average of 0.4 * 4 / 7 = 0.229.
        assertThat(policy.keepsCold(MIB, need(7, 0.39, 1))).isTrue();
        assertThat(policy.keepsCold(MIB, need(7, 0.41, 1))).isFalse();
        assertThat(policy.keepsCold(MIB, need(7, 0.22, 7))).isTrue();
        assertThat(policy.keepsCold(MIB, need(7, 0.24, 7))).isFalse();
        assertThat(policy.keepsCold(MIB, new Need(Need.UNKNOWN, 0.39f, 7))).isTrue();
    }

    @Test
    void storageCountsTwiceUnlessTheTierIsCompacted() {
        ClassPolicy lingering = new ClassPolicy(PRICES, Classes.MIXED, TODAY, RoundPrices.assumed(false));

        assertThat(lingering.newCopy(false, MIB, 100, 0, 0.2)).isCloseTo(1 + 1000 + 20, within(1e-9));
        assertThat(lingering.keepsCold(MIB, need(7, 0.79, 1))).isTrue();
        assertThat(lingering.keepsCold(MIB, need(7, 0.81, 1))).isFalse();
    }

    @Test
    void aTierOfOneClassNeverUsesTheOther() {
        ClassPolicy hot = new ClassPolicy(PRICES, Classes.HOT, TODAY, RoundPrices.assumed(false));
        ClassPolicy cold = new ClassPolicy(PRICES, Classes.COLD, TODAY, RoundPrices.assumed(false));

        assertThat(hot.wantsCold(MIB, need(1000, 0, 5))).isFalse();
        assertThat(hot.keepsCold(MIB, need(1000, 0, 5))).isFalse();
        assertThat(cold.wantsCold(MIB, need(1, 100, 5))).isTrue();
        assertThat(cold.keepsCold(MIB, need(1, 100, 5))).isTrue();
        assertThat(cold.wantsHotCopy(MIB, need(1, 100, 5))).isFalse();
    }
}

package io.onefold.tiering.internal.cost;

import static io.onefold.tiering.internal.cost.RoundPrices.MIB;
import static io.onefold.tiering.internal.cost.RoundPrices.PRICES;
import static io.onefold.tiering.internal.cost.RoundPrices.TODAY;
import static io.onefold.tiering.internal.cost.RoundPrices.need;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.onefold.tiering.internal.cost.RewritePolicy.Freedom;
import io.onefold.tiering.internal.cost.RewritePolicy.Live;
import io.onefold.tiering.internal.cost.RewritePolicy.Strategy;
import io.onefold.tiering.internal.cost.RewritePolicy.Verdict;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Every container has 16 blocks of 1 MiB. Reading it costs 1 if it is hot, and 161 if it is cold. */
class RewritePolicyTest {
    private static final boolean HOT = false;
    private static final boolean COLD = true;

    @Test
    void aRewriteMustPayWithinTheGivenDays() {
        // Two dead blocks cost 10 a day.
        List<Live> live = blocks(14, need(1000, 0, 1));

        check(judge(policy(Classes.HOT, Strategy.PAYBACK, 1, false), HOT, 1, live), false, 1 + 14, 10);
        check(judge(policy(Classes.HOT, Strategy.PAYBACK, 2, false), HOT, 1, live), true, 1 + 14, 20);
    }

    @Test
    void egressIsPartOfTheCostOutsideTheCloud() {
        RewritePolicy outside = policy(Classes.HOT, Strategy.PAYBACK, 4, true);

        check(judge(outside, HOT, 1, blocks(14, need(1000, 0, 1))), false, 1615, 40);
    }

    @Test
    void theFirstStrategyNeverRewrites() {
        check(judge(policy(Classes.HOT, Strategy.EMPTY, 0, false), HOT, 1, blocks(1, need(100, 0, 1))), false, 2, 7500);
    }

    @Test
    void theThirdLooksAheadToTheLastExpiry() {
        List<Live> live =
                List.of(new Live(MIB, need(5, 0, 1), Freedom.ANY, 7), new Live(MIB, need(100, 0, 1), Freedom.ANY));

        check(judge(byExpiry(Classes.COLD), COLD, 90, live), true, 161 + 32, 8 * 100);
    }

    @Test
    void minimumDurationsCountForTheOldContainerAndTheNew() {
        check(judge(byExpiry(Classes.COLD), COLD, 50, blocks(8, need(100, 0, 1))), false, 193, 16 * 60 - 8 * 100);
        check(judge(byExpiry(Classes.COLD), COLD, 90, blocks(8, need(40, 0, 1))), false, 193, 16 * 40 - 8 * 90);
    }

    @Test
    void withNoExpiryItLooksAsFarAheadAsTheContainerIsOld() {
        List<Live> live = blocks(14, new Need(Need.UNKNOWN, 0, 1));

        check(judge(byExpiry(Classes.HOT), HOT, 1, live), false, 15, 10);
        check(judge(byExpiry(Classes.HOT), HOT, 1000, live), true, 15, 3650);
    }

    @Test
    void aFullContainerIsRewrittenOnlyToChangeItsClass() {
        RewritePolicy policy = byExpiry(Classes.MIXED);
        List<Live> idle = blocks(16, need(100, 0, 1));
        List<Live> busy = blocks(16, need(100, 1, 1));

        check(judge(policy, HOT, 90, idle), true, 1 + 64, 16 * (500 - 100));
        check(judge(policy, COLD, 90, busy), true, 161 + 16, 16 * (100 + 1000 - 500));
        check(judge(policy, HOT, 90, busy), false, 17, 0);
        check(judge(policy, COLD, 90, idle), false, 225, 0);
    }

    @Test
    void aCollectionExpectsNoMoreReferences() {
        assertThat(goesCold(byExpiry(Classes.MIXED), need(1000, 0.3, 1), Freedom.ANY))
                .isTrue();
        assertThat(goesCold(byExpiry(Classes.MIXED), need(7, 0, 1), Freedom.ANY))
                .isFalse();
    }

    @Test
    void theSecondStrategyMovesNoBlockThatIsAboutToExpire() {
        assertThat(goesCold(policy(Classes.MIXED, Strategy.PAYBACK, 90, false), need(7, 0, 1), Freedom.ANY))
                .isFalse();
    }

    @Test
    void aBlockWithNoExpiryTurnsColdOnlyOnceItsFilesHaveSettled() {
        Need idle = new Need(Need.UNKNOWN, 0, 1);
        RewritePolicy policy = byExpiry(Classes.MIXED);

        assertThat(goesCold(policy, idle, Freedom.ANY)).isTrue();
        assertThat(goesCold(policy, idle, Freedom.FADING)).isFalse();
        assertThat(policy.goesCold(new Live(MIB, idle, Freedom.ANY), HOT, TODAY))
                .as("pushed since the last collection")
                .isFalse();
        assertThat(policy.goesCold(new Live(MIB, idle, Freedom.FADING), COLD, TODAY))
                .isTrue();
        assertThat(goesCold(policy, need(1000, 0, 1), Freedom.FADING)).isTrue();
        assertThat(goesCold(byExpiry(Classes.COLD), idle, Freedom.FADING)).isTrue();
    }

    @Test
    void aLongLivedFileDoesNotTurnABlockColdThatShortLivedOnesKeepBusy() {
        // The classes meet at 0.4 a day. Ten files give at most ten times their average, and 1.8 times if they expire
        // in turn.
        assertThat(goesCold(byExpiry(Classes.MIXED), need(1000, 0.05, 10), Freedom.FADING))
                .isFalse();
        assertThat(goesCold(byExpiry(Classes.MIXED), need(1000, 0.03, 10), Freedom.FADING))
                .isTrue();
        assertThat(goesCold(byExpiry(Classes.MIXED), need(1000, 0.05, 10), Freedom.ANY))
                .isTrue();
    }

    @Test
    void basesAndDeltasStayWhereTheyMust() {
        assertThat(goesCold(byExpiry(Classes.MIXED), need(1000, 0, 1), Freedom.STAYS_HOT))
                .isFalse();
        assertThat(goesCold(byExpiry(Classes.MIXED), need(1000, 9, 1), Freedom.STAYS_COLD))
                .isTrue();
    }

    @Test
    void onlyCheapRewritesCompact() {
        assertThat(byExpiry(Classes.MIXED).compacts()).isTrue();
        assertThat(policy(Classes.MIXED, Strategy.EXPIRY, 0, true).compacts()).isFalse();
        assertThat(policy(Classes.MIXED, Strategy.EMPTY, 0, false).compacts()).isFalse();
    }

    private static RewritePolicy byExpiry(Classes classes) {
        return policy(classes, Strategy.EXPIRY, 0, false);
    }

    private static RewritePolicy policy(Classes classes, Strategy strategy, int paybackDays, boolean paysEgress) {
        return new RewritePolicy(
                new ClassPolicy(PRICES, classes, TODAY, RoundPrices.assumed(true)), strategy, paybackDays, paysEgress);
    }

    /** Of a block in an old, hot container. */
    private static boolean goesCold(RewritePolicy policy, Need need, Freedom freedom) {
        return policy.goesCold(new Live(MIB, need, freedom), HOT, 0);
    }

    private static List<Live> blocks(int count, Need need) {
        return Collections.nCopies(count, new Live(MIB, need, Freedom.ANY));
    }

    private static Verdict judge(RewritePolicy policy, boolean cold, int age, List<Live> live) {
        return policy.judge(cold, 16 * MIB, TODAY - age, live);
    }

    private static void check(Verdict verdict, boolean rewrites, double cost, double saving) {
        assertThat(verdict.cost()).isCloseTo(cost, within(1e-6));
        assertThat(verdict.saving()).isCloseTo(saving, within(1e-6));
        assertThat(verdict.rewrites()).isEqualTo(rewrites);
    }
}

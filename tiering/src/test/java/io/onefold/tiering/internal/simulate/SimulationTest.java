package io.onefold.tiering.internal.simulate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.onefold.tiering.internal.cost.Classes;
import io.onefold.tiering.internal.cost.Prices;
import io.onefold.tiering.internal.cost.RewritePolicy.Strategy;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SimulationTest {
    private static final Workload SMALL = new Workload(7, 5 * 365, 512, 256 << 10, 0.01, 256);

    @Test
    void aRestoreAsksForEachContainersTableAndForItsBlocksInRanges() throws IOException {
        // 1 GiB in 64 containers. Over 100 days there are 679 backup-days, and each is restored once.
        Workload still = new Workload(1, 100, 16_384, 64 << 10, 0, 1);
        Scenario scenario = new Scenario(still, Retention.DAILY_ONLY, List.of(365.25), 7, true);
        Setup cold = new Setup(Prices.load("aws"), Classes.COLD, Strategy.EXPIRY, 0, false);

        Bill bill = Simulation.run(scenario, List.of(cold)).getFirst();

        assertThat(bill.storage()).isCloseTo(0.004 * 100 / 30.4375, withinPercentage(1e-6));
        assertThat(bill.puts()).isCloseTo(64 * 0.00002, withinPercentage(1e-6));
        assertThat(bill.gets()).isCloseTo(679 * 64 * (1 + 8) * 0.00001, withinPercentage(1e-6));
        assertThat(bill.retrieval()).isCloseTo(679 * 0.03, withinPercentage(1e-6));
        assertThat(bill.egress()).isCloseTo(679 * 0.09, withinPercentage(1e-6));
    }

    @Test
    void aSetKeepsItsSizeAndChangesAsMuchAsAsked() {
        History history = new History(SMALL, 1);
        List<Piece> file = history.next(0, 0, List.of());
        int changed = 0;
        for (int day = 1; day < SMALL.days(); day++) {
            file = history.next(0, day, file);
            assertThat(file.stream().mapToInt(Piece::blocks).sum()).isEqualTo(512);
            for (Piece piece : file) {
                changed += piece.firstDay() == day ? piece.blocks() : 0;
            }
        }

        assertThat(changed / 512.0 / SMALL.days()).isCloseTo(0.01, withinPercentage(5));
    }

    @Test
    void aSeedGivesOneBill() throws IOException {
        Scenario scenario = new Scenario(SMALL, Retention.KEEP_ALL, Scenario.paperRates(1), 30, true);

        assertThat(compare(scenario, "aws", Strategy.EXPIRY)).isEqualTo(compare(scenario, "aws", Strategy.EXPIRY));
    }

    @ParameterizedTest
    @EnumSource
    void mixedStorageIsNeverTwoPercentAboveTheBetterClass(Retention retention) throws IOException {
        for (String provider : Prices.SHIPPED) {
            for (double scale : new double[] {0.001, 0.01, 0.1, 1, 10}) {
                for (boolean givesExpiry : new boolean[] {true, false}) {
                    Scenario scenario = new Scenario(SMALL, retention, Scenario.paperRates(scale), 30, givesExpiry);
                    Comparison bills =
                            compare(scenario, provider, Strategy.EXPIRY).getFirst();

                    assertThat(bills.saving()).as("%s %s", provider, scenario).isGreaterThan(-0.02);
                    if (scale >= 1) {
                        assertThat(bills.savingWithoutEgress())
                                .as("%s %s", provider, scenario)
                                .isGreaterThan(0.2);
                    }
                }
            }
        }
    }

    /** Near the rate at which both classes cost the same, a block that is put in one and then in the other pays for both. */
    @ParameterizedTest
    @CsvSource({"7, 1.0, true", "7, 1.4, false", "30, 1.2, true", "90, 1.2, true", "90, 1.0, false"})
    void blocksDoNotSwingBetweenTheClasses(int collectEveryDays, double restoresPerYear, boolean givesExpiry)
            throws IOException {
        Workload workload = new Workload(11, 5 * 365, 2048, 64 << 10, 0.01, 1024);
        Scenario scenario =
                new Scenario(workload, Retention.DAILY_ONLY, List.of(restoresPerYear), collectEveryDays, givesExpiry);

        assertThat(compare(scenario, "aws", Strategy.values()))
                .allSatisfy(bills -> assertThat(bills.saving()).isGreaterThan(-0.02));
    }

    @ParameterizedTest
    @EnumSource
    void expiryDatesBeatWaitingForEmptyContainers(Retention retention) throws IOException {
        Scenario scenario = new Scenario(SMALL, retention, Scenario.paperRates(0.1), 30, true);

        List<Comparison> bills = compare(scenario, "aws", Strategy.EMPTY, Strategy.EXPIRY);

        Comparison waiting = bills.getFirst();
        assertThat(waiting.saving()).isGreaterThan(-0.02);
        assertThat(bills.getLast().hot().total()).isLessThan(0.9 * waiting.hot().total());
        assertThat(bills.getLast().cold().total())
                .isLessThanOrEqualTo(waiting.cold().total());
    }

    private static List<Comparison> compare(Scenario scenario, String provider, Strategy... strategies)
            throws IOException {
        return Comparison.of(scenario, Prices.load(provider), List.of(strategies), false);
    }
}

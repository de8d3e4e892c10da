package io.onefold.balancer.internal.climb;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.balancer.Device;
import io.onefold.balancer.Level;
import io.onefold.balancer.RackPolicy;
import io.onefold.balancer.Rules;
import io.onefold.balancer.Server;
import io.onefold.balancer.Systems;
import io.onefold.balancer.internal.model.Hierarchy;
import io.onefold.balancer.internal.model.Origin;
import io.onefold.balancer.internal.model.Problem;
import io.onefold.balancer.internal.model.Quotas;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The incremental score against one that is counted from scratch. */
class ScoreTest {
    @SuppressWarnings("ArrayRecordComponent")
    private record Whole(Problem problem, int[] quota, int[] devices) {
        /** The sum of {@code cost(count, unit)} over the units, or over each group's share of them. */
        long sum(Level level, boolean perGroup, int indexes, IntBinaryOperator cost) {
            Map<List<Integer>, Integer> counts = new HashMap<>();
            IntStream.range(0, devices.length)
                    .filter(slot -> slot % problem.width() < indexes)
                    .forEach(slot -> counts.merge(
                            List.of(
                                    problem.hierarchy().unitOf(level, devices[slot]),
                                    perGroup ? slot / problem.width() : 0),
                            1,
                            Integer::sum));
            return counts.entrySet().stream()
                    .mapToInt(entry ->
                            cost.applyAsInt(entry.getValue(), entry.getKey().getFirst()))
                    .sum();
        }

        long of(Dimension dimension) {
            int all = problem.width();
            IntBinaryOperator pairs = (count, unit) -> count * (count - 1) / 2;
            return switch (dimension) {
                case LIMIT -> sum(Level.SERVER, true, all, (count, unit) -> Math.max(0, count - problem.limit()));
                case CAPACITY -> sum(Level.DEVICE, false, all, (count, unit) -> Math.max(0, count - quota[unit]));
                case DEVICE_SHARING -> sum(Level.DEVICE, true, all, pairs);
                case SERVER_SHARING -> sum(Level.SERVER, true, all, pairs);
                case RACKS ->
                    problem.racks() == RackPolicy.TOGETHER
                            ? 2048 * sum(Level.RACK, true, all, (count, unit) -> 1) - sum(Level.RACK, true, all, pairs)
                            : sum(Level.RACK, true, all, pairs);
                case DISTINGUISHED_PER_SERVER -> sum(Level.SERVER, false, 3, pairs);
                case DISTINGUISHED_PER_RACK -> sum(Level.RACK, false, 3, pairs);
                case DISTINGUISHED_SHARING -> sum(Level.DEVICE, true, 3, pairs);
                case TRANSFERS ->
                    IntStream.range(0, devices.length)
                            .filter(slot -> devices[slot] != problem.origin().device(slot))
                            .map(slot -> problem.hierarchy().serverOf(devices[slot])
                                            == problem.origin().server(slot)
                                    ? 1
                                    : 1 + GroupEffect.TRANSFER)
                            .sum();
                case SERVER_LOAD, DEVICE_LOAD, DISTINGUISHED_PER_DEVICE -> throw new IllegalArgumentException();
            };
        }
    }

    @Test
    void anOperationChangesTheScoreByWhatWasForeseen() {
        Set<Dimension> counted = EnumSet.complementOf(
                EnumSet.of(Dimension.SERVER_LOAD, Dimension.DEVICE_LOAD, Dimension.DISTINGUISHED_PER_DEVICE));
        for (int seed = 0; seed < 20 * Systems.SWEEP; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            Hierarchy hierarchy = new Hierarchy(Systems.random(random, 5, 3, 3).servers());
            int[] start = random.ints(4 * 5, 0, hierarchy.devices()).toArray();
            Origin origin = new Origin(
                    start, Arrays.stream(start).map(hierarchy::serverOf).toArray());
            Problem problem = new Problem(
                    hierarchy,
                    4,
                    5,
                    new Rules(2, seed % 2 == 0 ? RackPolicy.SPREAD : RackPolicy.TOGETHER, false),
                    origin);
            int[] quota = Quotas.atBestSize(problem);
            Score score = new Score(problem, quota, start, random);
            for (int turn = 0; turn < 20 && hierarchy.racks() > 1; turn++) {
                int[] slots = random.ints(0, start.length)
                        .distinct()
                        .limit(random.nextInt(1, 4))
                        .toArray();
                int[] operation = new int[2 * slots.length];
                for (int move = 0; move < slots.length; move++) {
                    operation[2 * move] = slots[move];
                    operation[2 * move + 1] = move + 1 < slots.length
                            ? score.layout().deviceOf(slots[move + 1])
                            : random.nextInt(hierarchy.devices());
                }
                Whole before = new Whole(problem, quota, score.layout().devices());
                long[] change = score.changeBy(operation);
                score.apply(operation);
                Whole after = new Whole(problem, quota, score.layout().devices());
                for (Dimension dimension : counted) {
                    assertThat(change[dimension.place()])
                            .as("seed %d, %s", seed, dimension)
                            .isEqualTo(after.of(dimension) - before.of(dimension));
                }
            }
        }
    }

    /** The move from case 1 to case 2 of the dissertation's Table 6.2. */
    @Test
    void aMoveToLargerQuotientsImprovesBothLoads() {
        Hierarchy hierarchy = new Hierarchy(List.of(
                new Server("1", "", List.of(new Device("a", 4290), new Device("b", 4290))),
                new Server("2", "", List.of(new Device("c", 3125), new Device("d", 3125)))));
        int[] devices = ("0".repeat(19) + "1".repeat(18) + "2".repeat(14) + "3".repeat(14))
                .chars()
                .map(digit -> digit - '0')
                .toArray();
        Problem problem = new Problem(hierarchy, devices.length, 1, Rules.full(1), Origin.nowhere(devices.length));
        Score score = new Score(problem, Quotas.atBestSize(problem), devices, new SplittableRandom(0));
        long[] change = score.changeBy(new int[] {devices.length - 1, 1});
        assertThat(change[Dimension.SERVER_LOAD.place()]).isNegative();
        assertThat(change[Dimension.DEVICE_LOAD.place()]).isNegative();
    }
}

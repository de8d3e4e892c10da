package io.onefold.balancer.internal.transition;

import io.onefold.balancer.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Chooses the steps to start, the simplest kinds first. */
public final class Dispatcher {
    /** Where so many tries have not found all steps of one kind, the next call or the next kind may. */
    private static final long TRIES_PER_TACTIC = 300_000;

    private final Route route;
    private final List<Step> steps = new ArrayList<>();

    public Dispatcher(DeviceIds ids, int width, int[] start, int[] present, int[] target) {
        this.route = new Route(ids, width, start, present, target);
    }

    public List<Step> next(Collection<Step> underWay, Set<String> down, Set<String> closed, int movesPerDevice) {
        Traffic traffic = new Traffic(route, down, closed);
        underWay.forEach(traffic::add);
        Draft draft = new Draft(route, traffic);
        int[] leads = busiestFirst();
        // Every device gets its first move before any gets its second.
        for (long limit = 1; limit < 2L * movesPerDevice; limit *= 2) {
            for (Tactic tactic : Tactic.DIRECT) {
                dispatch(leads, traffic, new StepSearch(route, traffic, draft, tactic, (int)
                        Math.min(limit, movesPerDevice)));
            }
            if (limit > leads.length + underWay.size()) {
                break;
            }
        }
        // A device that returns may end the standstill, which is worth waiting for only if going on has a price.
        boolean heldUp = Arrays.stream(leads).anyMatch(traffic::isHeldUp);
        for (Tactic tactic : Tactic.RESORTS) {
            if (steps.isEmpty() && underWay.isEmpty() && leads.length > 0 && !(heldUp && tactic.hasPrice())) {
                dispatch(leads, traffic, new StepSearch(route, traffic, draft, tactic, movesPerDevice));
            }
        }
        return List.copyOf(steps);
    }

    private void dispatch(int[] leads, Traffic traffic, StepSearch search) {
        for (int next = 0; next < leads.length && search.tries() < TRIES_PER_TACTIC; next++) {
            search.startingWith(leads[next]).ifPresent(step -> {
                traffic.add(step);
                steps.add(step);
            });
        }
    }

    /** The slots that are off their target. The devices with the most to do set the transition's length, so theirs lead. */
    private int[] busiestFirst() {
        int[] off =
                IntStream.range(0, route.present.length).filter(route::isOff).toArray();
        int[] toSend = new int[route.ids.count()];
        int[] toReceive = new int[route.ids.count()];
        for (int slot : off) {
            toSend[route.present[slot]]++;
            toReceive[route.target[slot]]++;
        }
        return Arrays.stream(off)
                .mapToLong(slot -> ((long) -(toSend[route.present[slot]] + toReceive[route.target[slot]]) << 32) + slot)
                .sorted()
                .mapToInt(key -> (int) key)
                .toArray();
    }
}

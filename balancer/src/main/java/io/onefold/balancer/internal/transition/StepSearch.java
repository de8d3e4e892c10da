package io.onefold.balancer.internal.transition;

import io.onefold.balancer.Step;
import java.util.Optional;
import java.util.stream.IntStream;

/** Grows a step from one move, depth first: while a bound is broken, a component that is in the way moves too. */
final class StepSearch {
    private static final int TRIES_PER_LEAD = 2_000;

    private final Route route;
    private final Traffic traffic;
    private final Draft draft;
    private final Tactic tactic;
    private final int movesPerDevice;
    private long tries;
    private long giveUpAt;

    StepSearch(Route route, Traffic traffic, Draft draft, Tactic tactic, int movesPerDevice) {
        this.route = route;
        this.traffic = traffic;
        this.draft = draft;
        this.tactic = tactic;
        this.movesPerDevice = movesPerDevice;
    }

    long tries() {
        return tries;
    }

    Optional<Step> startingWith(int lead) {
        if (!isFree(lead)) {
            return Optional.empty();
        }
        giveUpAt = tactic.maxMoves() == Integer.MAX_VALUE ? Long.MAX_VALUE : tries + TRIES_PER_LEAD;
        boolean found = tryMove(lead, route.target[lead])
                || (tactic.detours() && route.isDistinguished(lead) && stepAside(lead));
        return found ? Optional.of(draft.finish()) : Optional.empty();
    }

    /** Two distinguished components cannot trade places at once, so one first gets out of the other's way. */
    private boolean stepAside(int lead) {
        int obstruction = Distance.obstruction(route, route.present, lead, route.present[lead]);
        for (int to = 0; to < route.load.length && obstruction > 0; to++) {
            if (Distance.obstruction(route, route.present, lead, to) <= obstruction && tryMove(lead, to)) {
                return true;
            }
        }
        return false;
    }

    private boolean tryMove(int slot, int to) {
        if (to == route.present[slot] || !traffic.canReceive(to, movesPerDevice) || ++tries > giveUpAt) {
            return false;
        }
        draft.add(slot, to);
        if (!draft.isTooUnstable(slot, tactic.relaxed()) && complete()) {
            return true;
        }
        draft.removeLast();
        return false;
    }

    private boolean complete() {
        int[] inTheWay = draft.inTheWay(tactic.strict());
        if (inTheWay == null) {
            return draft.makesProgress(tactic.unsettles());
        }
        if (draft.size() == tactic.maxMoves()) {
            return false;
        }
        for (int slot : inTheWay) {
            if (route.isOff(slot) && isFree(slot) && tryMove(slot, route.target[slot])) {
                return true;
            }
        }
        return tactic.detours()
                && (divert(inTheWay, draft.sources())
                        || divert(
                                inTheWay, IntStream.range(0, route.load.length).toArray()));
    }

    private boolean divert(int[] slots, int[] places) {
        for (int next = 0; next < slots.length && tries <= giveUpAt; next++) {
            for (int place = 0; place < places.length && isFree(slots[next]); place++) {
                if (places[place] != route.target[slots[next]] && tryMove(slots[next], places[place])) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean isFree(int slot) {
        return !draft.moves(slot) && !traffic.isMoving(slot) && traffic.canSend(route.present[slot], movesPerDevice);
    }
}

"""What clients saw of one key, and whether a single order of their calls explains it. A state is an ETag, or ABSENT."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

ABSENT = ""
UNSEEN = "a value that nobody saw"
UNANSWERED = math.inf


@dataclass(frozen=True)
class Effect:
    """A call can take effect only in the state `needs`, and in none of `excludes`. It leaves the state `leaves`."""

    needs: str | None = None
    excludes: tuple[str, ...] = ()
    leaves: str | None = None

    def on(self, state: str) -> str | None:
        if self.needs not in (None, state) or state in self.excludes:
            return None
        return state if self.leaves is None else self.leaves


@dataclass(frozen=True)
class Call:
    """A write that is UNANSWERED may take effect at any time after its start, or never."""

    started: float
    ended: float
    effect: Effect
    label: str = ""


@dataclass(frozen=True)
class Position:
    """One way to have come this far: the calls in flight that have taken effect, and the unanswered ones that have."""

    state: str
    early: frozenset[int]
    spent: frozenset[tuple[Effect, int]]


def first_unexplained(history: Sequence[Call]) -> Call | None:
    """Follows every possible order through time, as Lowe's just-in-time search does. No value is written twice."""
    calls = _narrowed(history)
    moments = [(call.started, False, number) for number, call in enumerate(calls)]
    moments += [(call.ended, True, number) for number, call in enumerate(calls) if call.ended != UNANSWERED]
    positions = [Position(ABSENT, frozenset(), frozenset())]
    in_flight: dict[int, Effect] = {}
    unanswered: Counter[Effect] = Counter()
    for _, is_end, number in sorted(moments):
        if calls[number].ended == UNANSWERED:
            unanswered[calls[number].effect] += 1
        elif not is_end:
            in_flight[number] = calls[number].effect
        else:
            positions = _past(number, positions, in_flight, unanswered)
            if not positions:
                return calls[number]
            del in_flight[number]
    return None


def _narrowed(history: Sequence[Call]) -> list[Call]:
    """An unanswered put whose value was seen had happened by then. The others cannot be told apart."""
    named = {state for call in history for state in (call.effect.needs, *call.effect.excludes)}
    first_seen: dict[str | None, float] = {}
    for call in history:
        first_seen[call.effect.needs] = min(call.ended, first_seen.get(call.effect.needs, UNANSWERED))

    def narrow(call: Call) -> Call:
        value = call.effect.leaves
        if call.ended != UNANSWERED or value == ABSENT:
            return call
        if value in named:
            return replace(call, ended=max(call.started, first_seen.get(value, UNANSWERED)))
        return replace(call, effect=replace(call.effect, leaves=UNSEEN))

    return [narrow(call) for call in history]


def _past(
    ending: int, start: list[Position], in_flight: dict[int, Effect], unanswered: Counter[Effect]
) -> list[Position]:
    """The positions in which the call has taken effect. One that has spent more than another like it is no use."""
    least: dict[tuple[str, frozenset[int]], list[Position]] = {}
    queue = list(start)
    for position in queue:
        alike = least.setdefault((position.state, position.early), [])
        if not any(other.spent <= position.spent for other in alike):
            alike[:] = [other for other in alike if not position.spent <= other.spent] + [position]
            if ending not in position.early:
                queue.extend(_steps(position, in_flight, unanswered))
    return [
        replace(each, early=each.early - {ending}) for alike in least.values() for each in alike if ending in each.early
    ]


def _steps(at: Position, in_flight: dict[int, Effect], unanswered: Counter[Effect]) -> Iterator[Position]:
    possible = {number: effect.on(at.state) for number, effect in in_flight.items() if number not in at.early}
    # A call that changes nothing loses nothing by going as soon as it can.
    if reads := {
        number for number, state in possible.items() if state is not None and in_flight[number].leaves is None
    }:
        yield replace(at, early=at.early | reads)
        return
    for number, state in possible.items():
        if state is not None:
            yield Position(state, at.early | {number}, at.spent)
    for effect, count in unanswered.items():
        state = effect.on(at.state)
        used = sum(spent == effect for spent, _ in at.spent)
        if state is not None and state != at.state and used < count:
            yield Position(state, at.early, at.spent | {(effect, used)})

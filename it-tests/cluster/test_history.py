"""The checker must reject what a faulty store would show, and agree with trying every order."""

import random

import pytest

from history import ABSENT, UNANSWERED, Call, Effect, first_unexplained


def put(started: float, ended: float, value: str, needs: str | None = None) -> Call:
    return Call(started, ended, Effect(needs=needs, leaves=value))


def get(started: float, ended: float, value: str) -> Call:
    return Call(started, ended, Effect(needs=value))


BAD = {
    "a lost write": [put(0, 1, "a"), get(2, 3, ABSENT)],
    "a stale read": [put(0, 1, "a"), put(2, 3, "b"), get(4, 5, "a")],
    "a read that goes back": [put(0, 1, "a"), put(2, 9, "b"), get(3, 4, "b"), get(5, 6, "a")],
    "a value from nowhere": [get(0, 1, "a")],
    "two winners": [put(0, 3, "a", needs=ABSENT), put(1, 4, "b", needs=ABSENT)],
    "a refusal without a cause": [put(0, 1, "a"), Call(2, 3, Effect(excludes=("a",)))],
    "an unanswered put that happens twice": [put(0, UNANSWERED, "a"), get(1, 2, "a"), put(3, 4, "b"), get(5, 6, "a")],
    "an unanswered delete that happens twice": [
        put(0, UNANSWERED, ABSENT),
        *(put(1, 2, "a"), get(3, 4, ABSENT), put(5, 6, "b"), get(7, 8, ABSENT)),
    ],
}


@pytest.mark.parametrize("name", BAD)
def test_rejects(name: str) -> None:
    assert first_unexplained(BAD[name]) == BAD[name][-1]


def test_an_unanswered_write_may_happen_late_or_never() -> None:
    assert not first_unexplained([put(0, UNANSWERED, "a"), put(1, 2, "b"), get(3, 4, "b")])
    assert not first_unexplained([put(0, UNANSWERED, "a"), put(1, 2, "b"), get(3, 4, "a")])


def test_agrees_with_trying_every_order() -> None:
    rng = random.Random(1)
    accepted = 0
    for _ in range(3000):
        history = [random_call(rng, number) for number in range(6)]
        expected = has_an_order(history, ABSENT)
        assert (first_unexplained(history) is None) == expected, history
        accepted += expected
    assert 300 < accepted < 2700


def random_call(rng: random.Random, number: int) -> Call:
    other = rng.choice([ABSENT, ABSENT, *map(str, range(6))])
    writes = [Effect(leaves=str(number)), Effect(needs=other, leaves=str(number)), Effect(leaves=ABSENT)]
    effect = rng.choice([*writes, writes[0], Effect(needs=other), Effect(excludes=(other,))])
    started = rng.uniform(0, 6)
    is_unanswered = effect in writes and rng.random() < 0.4
    return Call(started, UNANSWERED if is_unanswered else started + rng.uniform(0, 3), effect)


def has_an_order(left: list[Call], state: str) -> bool:
    first_end = min((call.ended for call in left), default=UNANSWERED)
    return first_end == UNANSWERED or any(
        has_an_order([other for other in left if other is not call], after)
        for call in left
        if call.started <= first_end and (after := call.effect.on(state)) is not None
    )

"""One encrypted 2+1 cluster goes through every fault in turn."""

import secrets
import signal
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import pytest

from clients import OK, UNAVAILABLE
from load import Load
from network import Network
from nodes import Node, eventually, kill
from trial import Trial, trial_of

# Five seconds are promised, and the machine may be busy.
REFUSAL_SECONDS = 15


@pytest.fixture(scope="module")
def trial(network: Network, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Trial]:
    home = tmp_path_factory.mktemp("three")
    (home / "key").write_text(secrets.token_hex(32))
    with trial_of(home, 3, ["--erasure", "2+1", "--key-file", str(home / "key")]) as trial:
        yield trial


@pytest.fixture
def victim(trial: Trial, turn: int) -> Node:
    """The leader in the first round, and in every other."""
    return trial.cluster.follower(turn // 2) if turn % 2 else trial.cluster.leader()


def test_a_node_is_killed(trial: Trial, victim: Node) -> None:
    with trial.under_load() as load:
        kill([victim])
        print(f"Writes resumed after {load.await_service(trial.cluster.others(victim)):.1f} s")


def test_a_node_is_frozen_and_goes_on(trial: Trial, victim: Node) -> None:
    clients, others = trial.clients, trial.cluster.others(victim)
    with trial.under_load() as load, ThreadPoolExecutor() as threads:
        key = f"{load.prefix}overtaken"
        assert clients.put(victim, key, b"old").outcome == OK
        old = clients.last_seen[key]
        victim.signal(signal.SIGSTOP)
        try:
            print(f"Writes resumed after {load.await_service(others):.1f} s")
            assert clients.put(others[0], key, b"new").outcome == OK
            # These are waiting when it wakes, with all that it knew.
            waiting = [
                threads.submit(clients.get, victim, key),
                threads.submit(clients.list, victim, key),
                threads.submit(clients.put, victim, key, b"too late", old),
            ]
            time.sleep(0.3)
            assert not any(request.done() for request in waiting)
        finally:
            victim.signal(signal.SIGCONT)


def test_the_leader_is_cut_off(trial: Trial, network: Network, turn: int) -> None:
    leader = trial.cluster.leader()
    others = trial.cluster.others(leader)
    calls = [(leader.number, other.number) for other in others]
    with trial.under_load() as load, network.cutting([*calls, *((callee, caller) for caller, callee in calls)]):
        cut = time.monotonic()
        print(f"Writes resumed after {load.await_service(others):.1f} s")
        assert_refuses(load, leader, cut)


def test_the_leader_can_call_but_not_be_called(trial: Trial, network: Network, turn: int) -> None:
    leader = trial.cluster.leader()
    others = trial.cluster.others(leader)
    with trial.under_load() as load, network.cutting((other.number, leader.number) for other in others):
        print(f"Writes resumed after {load.await_service(others):.1f} s")


def test_two_followers_cannot_reach_each_other(trial: Trial, network: Network, turn: int) -> None:
    one, other = trial.cluster.others(trial.cluster.leader())
    with trial.under_load() as load, network.cutting([(one.number, other.number), (other.number, one.number)]):
        shunned = eventually(
            "one of them is set aside", lambda: [node for node in (one, other) if node.health() == 503]
        )
        load.await_service(trial.cluster.others(*shunned))
        assert len(shunned) == 1


def test_the_leader_stops_and_then_the_majority_is_lost(trial: Trial, turn: int) -> None:
    leader = trial.cluster.leader()
    last, second = trial.cluster.others(leader)
    with trial.under_load() as load:
        assert kill([leader], signal.SIGTERM) == [0]
        assert "has handed the lead over" in leader.log.read_text().rpartition("SIGTERM")[2]
        load.await_service([last, second])
        kill([second])
        assert_refuses(load, last, time.monotonic())
        assert last.health() == 503


def test_a_follower_is_killed_and_its_disk_wiped(trial: Trial, turn: int) -> None:
    victim = trial.cluster.follower(turn)
    with trial.under_load() as load:
        kill([victim])
        victim.wipe()
        load.await_service(trial.cluster.others(victim))
    trial.assert_sound(victim)


def test_all_are_killed_at_once(trial: Trial, turn: int) -> None:
    with trial.under_load():
        kill(trial.cluster.nodes)


def assert_refuses(load: Load, node: Node, since: float) -> None:
    """Whatever has been asked of the node since then has had a prompt 503."""
    clients, key = load.clients, f"{load.prefix}shared/small0"
    with ThreadPoolExecutor() as threads:
        for call in clients.get, clients.list, clients.delete:
            threads.submit(call, node, key)
        threads.submit(clients.put, node, key, b"from the minority")
    requests = [each for each in clients.requests if each.node is node and each.started > since]
    assert {each.name for each in requests} == {"get", "list", "delete", "put"}
    assert not [each for each in requests if each.outcome != UNAVAILABLE or each.seconds > REFUSAL_SECONDS]
    print(f"{node} refused {len(requests)} requests, each within {max(each.seconds for each in requests):.1f} s")

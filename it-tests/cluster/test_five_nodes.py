"""A 3+2 cluster loses any two nodes."""

from pathlib import Path

from network import Network
from nodes import kill
from trial import trial_of


def test_the_leader_and_another_are_lost_with_their_disks(network: Network, tmp_path: Path, turn: int) -> None:
    with trial_of(tmp_path, 5, ["--erasure", "3+2"]) as trial, trial.under_load() as load:
        lost = [trial.cluster.leader(), trial.cluster.follower(turn)]
        kill(lost)
        for node in lost:
            node.wipe()
        living = trial.cluster.others(*lost)
        print(f"Writes resumed after {load.await_service(living):.1f} s")
        trial.read_all(load.prefix, living)

"""A 2+1 cluster grows to five nodes and shrinks back, and no client notices."""

import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pytest

from clients import OK
from load import PIECES, Load
from network import Network
from nodes import Cluster, Node, kill
from trial import ANSWERS, Trial, trial_of

# Enough packs that every node has some, and enough bytes that what the load adds hardly counts.
PACKS = 40
PACK_BYTES = 2 << 20


def test_grows_and_shrinks_under_load(network: Network, tmp_path: Path, turn: int) -> None:
    with trial_of(tmp_path, 3, ["--erasure", "2+1", "--rebuild-after", "off"]) as trial:
        cluster = trial.cluster
        fill(trial)
        with trial.watching(Load(trial.clients, trial.new_prefix(), fresh_bytes=100), ANSWERS) as load, load.eased():
            grow(cluster, load)
            grow(cluster, load)
            shrink(cluster, load, cluster.leader())
            shrink(cluster, load, cluster.follower(turn))


def fill(trial: Trial) -> None:
    def put(number: int) -> str:
        body = random.Random(f"pack{number}").randbytes(PACK_BYTES) if number else b"".join(PIECES)
        return trial.clients.put(trial.cluster.nodes[number % 3], f"old/{number}", body).outcome

    with ThreadPoolExecutor(3) as threads:
        assert set(threads.map(put, range(PACKS))) == {OK}


def grow(cluster: Cluster, load: Load) -> None:
    before = cluster.settle()
    node = cluster.join()
    node.await_ready()
    load.send_to([node])
    after = cluster.settle()
    assert_moved(node.pack_bytes(), before, after)


def shrink(cluster: Cluster, load: Load, node: Node) -> None:
    before, share = cluster.settle(), node.pack_bytes()
    assert node.health() == 200
    node.admin("POST", f"cluster/remove?node={node.address}")
    # As a load balancer would.
    assert node.health() == 503
    load.stop(node)
    cluster.nodes.remove(node)
    try:
        assert_moved(share, before, cluster.settle())
    finally:
        kill([node])


def assert_moved(share: int, before: Any, after: Any) -> None:
    """The plan is to move one node's even share and nothing else."""
    earlier = {node["id"]: node["fetchedBytes"] for node in before["nodes"]}
    moved = sum(node["fetchedBytes"] - earlier.get(node["id"], 0) for node in after["nodes"])
    components = [node["components"] for node in after["nodes"]]
    print(f"Moved {moved:,} bytes for a share of {share:,}, leaving {components} components")
    assert moved == pytest.approx(share, rel=0.1)
    assert min(components) == pytest.approx(max(components), rel=0.1)

"""What docs/cluster.md tells an operator to type, on a cluster that began as a single store."""

import json
import random
import shutil
from collections.abc import Iterator

import pytest

from network import Network
from nodes import Node, eventually, kill
from trial import Trial, trial_of

OLD_FILES = {"large": random.Random(1).randbytes(5 << 20), "small": b"from before the cluster"}


@pytest.fixture(scope="module")
def trial(network: Network, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Trial]:
    home, files = tmp_path_factory.mktemp("operated"), tmp_path_factory.mktemp("files")
    for name, content in OLD_FILES.items():
        (files / name).write_bytes(content)
    store = Node(home, 1, "", [])
    store.command("put", files, "old/")
    store.command("user", "add", "backups")
    assert (store.folder / "packs").is_dir()
    with trial_of(home, 3, ["--erasure", "2+1"]) as trial:
        yield trial


def assert_holds_the_store(node: Node) -> None:
    assert {name: node.s3.get_object(Bucket="old", Key=name)["Body"].read() for name in OLD_FILES} == OLD_FILES


def test_the_store_is_taken_in(trial: Trial) -> None:
    first, other, _ = trial.cluster.nodes
    eventually("the store's own files are gone", lambda: not (first.folder / "packs").exists())
    with trial.under_load():
        assert "backups" in other.command("user", "list")
        assert_holds_the_store(other)


def test_a_lost_node_is_replaced(trial: Trial) -> None:
    cluster = trial.cluster
    with trial.under_load() as load:
        lost = cluster.leader()
        kill([lost])
        load.stop(lost)
        lost.wipe()
        cluster.nodes.remove(lost)
        load.await_service(cluster.nodes)
        assert "start an empty node" in cluster.nodes[0].command("cluster", "replace", lost.address)
        successor = cluster.join()
        successor.await_ready()
        load.send_to([successor])
    status = json.loads(successor.command("cluster", "status", "--json"))
    assert {node["address"] for node in status["nodes"]} == {node.address for node in cluster.nodes}
    assert status["survivableFailures"] == 1
    assert_holds_the_store(successor)


def test_a_cluster_without_logs_recovers_from_its_packs(trial: Trial) -> None:
    cluster = trial.cluster
    with trial.under_load() as load:
        kill(cluster.nodes)
        load.stop()
        lost, staying, moving = cluster.nodes
        lost.wipe()
        for node in staying, moving:
            shutil.rmtree(node.folder / "raft")
            node.command("cluster", "recover")
        cluster.found([lost.number, staying.number, cluster.new_number()])
        moving.folder.rename(cluster.nodes[-1].folder)
        cluster.start_stopped()
        cluster.settle()
        trial.read_all(load.prefix, cluster.nodes)
        load.send_to(cluster.nodes)
    assert "no damage" in cluster.nodes[0].command("verify")
    assert_holds_the_store(cluster.nodes[0])

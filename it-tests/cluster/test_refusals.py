"""What does not belong in a cluster is told why, and the cluster goes on."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from network import Network
from nodes import Cluster, Node, kill


@pytest.fixture(scope="module")
def cluster(network: Network, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Cluster]:
    cluster = Cluster(tmp_path_factory.mktemp("one"), 1, [])
    try:
        cluster.start_stopped()
        cluster.settle()
        yield cluster
        cluster.settle()
    finally:
        kill(cluster.nodes)


def refusal_of(node: Node) -> str:
    node.start()
    assert node.wait() == 1
    message = node.log.read_text().splitlines()[-1]
    print(message)
    return message


def test_a_wrong_secret(cluster: Cluster, tmp_path: Path) -> None:
    node = Node(tmp_path, 3, "another secret altogether", ["--join", cluster.nodes[0].address])
    assert f"{cluster.nodes[0].address} cannot be called: it has another cluster secret" in refusal_of(node)


def test_another_erasure_code(cluster: Cluster, tmp_path: Path) -> None:
    node = Node(tmp_path, 3, cluster.secret, ["--join", cluster.nodes[0].address, "--erasure", "2+1"])
    assert "erasure code is 1+0" in refusal_of(node)


def test_a_node_that_is_started_twice(cluster: Cluster) -> None:
    assert "is held by process" in refusal_of(Node(cluster.nodes[0].folder.parent, 1, cluster.secret, []))


def test_a_folder_from_another_cluster(cluster: Cluster, tmp_path: Path) -> None:
    stray = Node(tmp_path, 3, cluster.secret, ["--join", cluster.nodes[0].address])
    founder = Node(tmp_path, 3, cluster.secret, ["--peers", stray.address])
    founder.start()
    try:
        founder.await_ready()
    finally:
        kill([founder])
    assert "belongs to another cluster" in refusal_of(stray)

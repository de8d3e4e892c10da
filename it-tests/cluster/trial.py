"""A cluster with clients, and what must hold after anything has been done to it."""

import itertools
import signal
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from clients import BUCKET, CONFLICT, FAILURES, MISSING, OK, REFUSED, Clients
from load import Load
from nodes import Cluster, Node, kill

ANSWERS = {OK, MISSING, REFUSED, CONFLICT}


class Trial:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.clients = Clients()
        self._numbers = itertools.count()

    @contextmanager
    def under_load(self) -> Iterator[Load]:
        """After the block, stopped nodes are started, and the cluster must heal under the load, with nothing lost."""
        with self.watching(Load(self.clients, self.new_prefix()), ANSWERS | FAILURES) as load:
            load.collect_through(self.cluster.nodes)
            yield load
            with load.eased():
                self.cluster.start_stopped()
                self.cluster.settle()

    @contextmanager
    def watching(self, load: Load, outcomes: set[str]) -> Iterator[Load]:
        """Runs the load for the length of the block. Each request must have one of these outcomes."""
        self.cluster.settle()
        since = time.monotonic()
        try:
            load.send_to(self.cluster.nodes)
            load.await_service(self.cluster.nodes)
            yield load
            load.await_service(self.cluster.nodes)
        except BaseException:
            # The next test gets nodes that have started afresh.
            kill(self.cluster.nodes)
            load.stop()
            self.cluster.start_stopped()
            raise
        load.stop()
        print(f"{dict(self.clients.outcomes(since))}, {load.collections} collections")
        self.audit(load.prefix)
        assert not [each for each in self.clients.requests if each.started > since and each.outcome not in outcomes]

    def new_prefix(self) -> str:
        return f"{next(self._numbers)}/"

    def read_all(self, prefix: str, nodes: Sequence[Node]) -> None:
        """Lists and reads all that was ever written under the prefix."""
        keys = [key for key in list(self.clients.histories) if key.startswith(prefix)]
        with ThreadPoolExecutor(4) as threads:
            requests = [*threads.map(self.clients.get, itertools.cycle(nodes), keys)]
        requests += [self.clients.list(node, prefix) for node in nodes]
        assert not [each for each in requests if each.outcome not in ANSWERS]

    def audit(self, prefix: str) -> None:
        self.read_all(prefix, self.cluster.nodes)
        self.clients.assert_linearizable(prefix)

    def assert_sound(self, node: Node) -> None:
        report = node.admin("POST", "verify")
        assert report["whole"] and report["checkedObjects"] and not report["problemCount"], report


@contextmanager
def trial_of(home: Path, founders: int, options: Sequence[str]) -> Iterator[Trial]:
    cluster = Cluster(home, founders, options)
    try:
        cluster.start_stopped()
        cluster.settle()
        cluster.nodes[0].s3.create_bucket(Bucket=BUCKET)
        trial = Trial(cluster)
        yield trial
        cluster.settle()
        cluster.nodes[0].admin("POST", "gc")
        trial.assert_sound(cluster.nodes[-1])
        trial.audit("")
        print(f"In all: {dict(trial.clients.outcomes())} on {len(trial.clients.histories)} keys")
        assert set(kill(cluster.nodes, signal.SIGTERM)) == {0}
    finally:
        kill(cluster.nodes)

"""A cluster of bin/onefold processes."""

import itertools
import json
import os
import secrets
import shutil
import signal
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar
from urllib.error import HTTPError

import boto3
from botocore.config import Config

from network import PEER_PORT, group_of, host_of
from onefold_server import ACCESS_KEY, LAUNCHER, SECRET_KEY, run

PATIENCE_SECONDS = 300
JAVA_OPTS = (
    "-Xmx384m -XX:+ExitOnOutOfMemoryError -XX:+UseSerialGC"
    # Nodes that live for a minute would spend half their time in the second compiler, so it gets only the hottest code.
    " -XX:Tier4InvocationThreshold=150000 -XX:Tier4MinInvocationThreshold=20000"
    " -XX:Tier4CompileThreshold=450000 -XX:Tier4BackEdgeThreshold=1200000"
)
ON_JAVA_21 = 2
HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))

T = TypeVar("T")


def eventually(what: str, attempt: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := attempt()):
        assert time.monotonic() < deadline, f"waited in vain until {what}"
        time.sleep(0.4)
    return result


class Node:
    def __init__(self, home: Path, number: int, secret: str, options: Sequence[str]) -> None:
        self.number = number
        self.address = f"{host_of(number)}:{PEER_PORT}"
        self.folder = home / f"node{number}"
        self.log = home / f"node{number}.log"
        self._options = options
        self._process: subprocess.Popen[bytes] | None = None
        self._environment = os.environ | {
            "ONEFOLD_ACCESS_KEY": ACCESS_KEY,
            "ONEFOLD_SECRET_KEY": SECRET_KEY,
            "ONEFOLD_CLUSTER_SECRET": secret,
            "JAVA_HOME": os.environ["TEST_JDK21" if number == ON_JAVA_21 else "TEST_JDK"],
            "JAVA_OPTS": f"{JAVA_OPTS} {os.environ.get('JAVA_OPTS', '')}",
        }
        # It hides no failure behind a retry.
        config = Config(retries={"total_max_attempts": 1}, read_timeout=PATIENCE_SECONDS)
        session = boto3.Session(ACCESS_KEY, SECRET_KEY, region_name="us-east-1")
        self.s3 = session.client("s3", endpoint_url=f"http://{host_of(number)}:9000", config=config)

    def __repr__(self) -> str:
        return f"node {self.number}"

    def start(self) -> None:
        host = host_of(self.number)
        # A node must not outlive the tests, however they end.
        command: list[str | Path] = ["setpriv", "--pdeathsig", "KILL"]
        command += [LAUNCHER, "serve", "--data", self.folder, "--peer-listen", self.address]
        command += ["--listen", f"{host}:9000", "--admin-listen", f"{host}:9001", *self._options]
        self._note("start")
        with self.log.open("a") as log:
            # Linux shares the cores among sessions, so the busy nodes cannot starve one that is starting.
            self._process = subprocess.Popen(
                command,
                env=self._environment,
                stdout=log,
                stderr=log,
                group=group_of(self.number),
                start_new_session=True,
            )

    def await_ready(self) -> None:
        eventually(f"{self} is ready", lambda: "onefold ready" in self.log.read_text().rpartition("== start")[2])

    def signal(self, number: signal.Signals) -> None:
        self._note(number.name)
        assert self._process
        self._process.send_signal(number)

    def wait(self) -> int:
        process, self._process = self._process, None
        assert process
        try:
            return process.wait(PATIENCE_SECONDS)
        finally:
            process.kill()

    def wipe(self) -> None:
        shutil.rmtree(self.folder)

    @property
    def is_started(self) -> bool:
        return self._process is not None

    def command(self, *words: str | Path) -> str:
        return run(LAUNCHER, *words, "--data", self.folder, env=self._environment)

    def admin(self, method: str, route: str) -> Any:
        """Saves the start of a JVM."""
        access = json.loads((self.folder / "admin.json").read_text())
        headers = {"Authorization": f"Bearer {access['token']}"}
        request = urllib.request.Request(f"{access['url']}/v1/{route}", method=method, headers=headers)
        with HTTP.open(request, None, PATIENCE_SECONDS) as reply:
            return json.load(reply)

    def health(self) -> int:
        try:
            with HTTP.open(f"http://{host_of(self.number)}:9001/health", None, PATIENCE_SECONDS) as reply:
                return int(reply.status)
        except HTTPError as error:
            return error.code

    def pack_bytes(self) -> int:
        return sum(file.stat().st_size for file in self.folder.glob("fragments/*/*"))

    def status(self) -> Any:
        """None until it listens."""
        assert self._process and self._process.poll() is None, f"{self} has ended: {self.log.read_text()[-2000:]}"
        try:
            return self.admin("GET", "cluster")
        except OSError:
            return None

    def _note(self, event: str) -> None:
        with self.log.open("a") as log:
            print(time.strftime("%T"), "==", event, file=log)


class Cluster:
    def __init__(self, home: Path, founders: int, options: Sequence[str]) -> None:
        self._home = home
        self.secret = secrets.token_hex(32)
        self._options = options
        self._numbers = itertools.count(1)
        self.found([self.new_number() for _ in range(founders)])

    def new_number(self) -> int:
        return next(self._numbers)

    def found(self, numbers: Sequence[int]) -> None:
        """Makes these the nodes, each naming all as its peers. It starts none."""
        peers = ",".join(f"{host_of(number)}:{PEER_PORT}" for number in numbers)
        self.nodes = [Node(self._home, number, self.secret, [*self._options, "--peers", peers]) for number in numbers]

    def join(self) -> Node:
        node = Node(self._home, self.new_number(), self.secret, [*self._options, "--join", self.nodes[0].address])
        self.nodes.append(node)
        node.start()
        return node

    def others(self, *nodes: Node) -> list[Node]:
        return [node for node in self.nodes if node not in nodes]

    def leader(self) -> Node:
        address = self.settle()["leader"]
        return next(node for node in self.nodes if node.address == address)

    def follower(self, turn: int) -> Node:
        return self.others(self.leader())[turn % (len(self.nodes) - 1)]

    def start_stopped(self) -> None:
        for node in self.nodes:
            if not node.is_started:
                node.start()

    def settle(self) -> Any:
        """Waits until every node says that all of them are up and that nothing is owed."""

        def is_ok(status: Any) -> bool:
            return bool(status and status["status"] == "ok" and len(status["nodes"]) == len(self.nodes))

        def report() -> Any:
            return all(is_ok(node.status()) for node in self.nodes) and is_ok(last := self.nodes[0].status()) and last

        try:
            return eventually("the cluster is whole", report)
        except AssertionError as failure:
            failure.add_note(str([node.status() for node in self.nodes]))
            raise


def kill(nodes: Iterable[Node], how: signal.Signals = signal.SIGKILL) -> list[int]:
    """Signals all at once, and returns their exit codes."""
    running = [node for node in nodes if node.is_started]
    for node in running:
        node.signal(how)
    return [node.wait() for node in running]

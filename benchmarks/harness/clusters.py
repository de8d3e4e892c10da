"""Clusters of processes on loopback."""

import json
import os
import re
import secrets
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.servers import ACCESS_KEY, PATIENCE_SECONDS, SECRET_KEY, Server
from harness.setup import LAUNCHER, disk_bytes


@dataclass(frozen=True)
class Cluster:
    nodes: list[Server]
    peer_addresses: list[str]
    processes: list[subprocess.Popen[str]]

    def status(self) -> Any:
        return json.loads(self.nodes[0].admin("GET", "/v1/cluster"))

    def leader(self) -> Server:
        return self.nodes[self.peer_addresses.index(self.status()["leader"])]

    def stop(self) -> None:
        for process in self.processes:
            process.terminate()
        if any(statuses := [process.wait(PATIENCE_SECONDS) for process in self.processes]):
            raise RuntimeError(f"the nodes stopped with the statuses {statuses}")

    def disk_bytes(self) -> int:
        return sum(disk_bytes(node.store) for node in self.nodes)

    def work(self) -> list[dict[str, float]]:
        """What each node has done since it started."""
        return [work_of(node) for node in self.nodes]


def work_of(node: Server) -> dict[str, float]:
    metrics = node.admin("GET", "/metrics")

    def total(series: str) -> float:
        return sum(float(value) for value in re.findall(rf"(?m)^onefold_{series}\S* (\S+)$", metrics))

    user_ticks, system_ticks = Path(f"/proc/{node.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return {
        "cpu_seconds": (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK"),
        "messages": total('peer_messages_total{direction="sent"'),
        "bytes": total('peer_bytes_total{direction="sent"'),
        "entries": total("raft_entries_total"),
    }


@contextmanager
def cluster(home: Path, count: int, java_options: str = "") -> Iterator[Cluster]:
    """`count` founders at 2+1. They are killed afterwards."""
    with ExitStack() as ports:
        listeners = [ports.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        peers = [f"127.0.0.1:{listener.getsockname()[1]}" for listener in listeners]
    env = os.environ | {"ONEFOLD_ACCESS_KEY": ACCESS_KEY, "ONEFOLD_SECRET_KEY": SECRET_KEY}
    env |= {"ONEFOLD_CLUSTER_SECRET": secrets.token_hex(32), "ONEFOLD_LOG": "warn"}
    env["JAVA_OPTS"] = f"{java_options} {env.get('JAVA_OPTS', '')}"
    options = ["--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0", "--peers", ",".join(peers)]
    options += ["--erasure", "2+1", "--no-remote-fingerprints", "--gc-interval", "off", "--scrub-interval", "off"]
    with ExitStack() as running:
        processes = {}
        for number, peer in enumerate(peers):
            store = home / f"node{number}"
            command = [LAUNCHER, "serve", "--data", str(store), "--peer-listen", peer, *options]
            process = running.enter_context(subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True))
            running.callback(process.kill)
            processes[store] = process
        nodes = [Server.of(process, store) for store, process in processes.items()]
        started = Cluster(nodes, peers, list(processes.values()))
        deadline = time.monotonic() + PATIENCE_SECONDS
        while started.status()["status"] != "ok":
            if time.monotonic() > deadline:
                raise RuntimeError("the cluster did not form")
            time.sleep(0.5)
        yield started

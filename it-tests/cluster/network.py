"""A network namespace for the tests alone, in which node N is 127.0.1.N, and cuts between nodes."""

import ctypes
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from onefold_server import run

PEER_PORT = 7000
NUMBERS = range(1, 8)
CLONE_NEWNET = 0x40000000


def host_of(number: int) -> str:
    return f"127.0.1.{number}"


def group_of(number: int) -> int:
    """Every call on loopback comes from 127.0.0.1, so a node's calls are known by the group that it runs in."""
    return 47000 + number


class Network:
    def __init__(self) -> None:
        """Moves this thread, and all that it starts from now on, into a new namespace."""
        if ctypes.CDLL(None, use_errno=True).unshare(CLONE_NEWNET):
            raise OSError(ctypes.get_errno(), "These tests need root, for a network namespace of their own")
        self._namespace = os.readlink("/proc/thread-self/ns/net")
        run("ip", "link", "set", "lo", "up")
        self._nft(
            "add table ip nodes",
            "add chain ip nodes cuts { type filter hook input priority 0; }",
            "add chain ip nodes sources { type nat hook postrouting priority 100; }",
            *(
                f"add rule ip nodes sources meta skgid {group_of(node)} tcp dport {PEER_PORT} snat to {host_of(node)}"
                for node in NUMBERS
            ),
        )

    @contextmanager
    def cutting(self, calls: Iterable[tuple[int, int]]) -> Iterator[None]:
        """Silently drops the packets of each caller's connections to its callee. Clients still reach every node."""
        rules = [
            f"add rule ip nodes cuts ct original ip daddr {host_of(callee)} ct reply ip daddr {host_of(caller)} drop"
            for caller, callee in calls
        ]
        self._nft(*rules)
        try:
            yield
        finally:
            self._nft("flush chain ip nodes cuts")

    def _nft(self, *commands: str) -> None:
        assert os.readlink("/proc/thread-self/ns/net") == self._namespace
        run("nft", ";".join(commands))

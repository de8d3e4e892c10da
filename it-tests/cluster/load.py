"""Mixed requests through every node, and collections, until they are stopped."""

import random
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from http.client import HTTPException

from clients import FAILURES, OK, Clients, Request
from history import ABSENT
from nodes import Node, eventually

CLIENTS_PER_NODE = 2
MOST_STEPS = 20_000
# Large bodies share these, so that writers keep finding blocks that a collection is about to free.
PIECES = [random.Random(number).randbytes(512 << 10) for number in range(24)]


class Load:
    def __init__(self, clients: Clients, prefix: str, fresh_bytes: int = 1 << 20) -> None:
        """Keys start with the prefix, which is also the seed. A large body has `fresh_bytes` that are new."""
        self.clients = clients
        self.prefix = prefix
        self.collections = 0
        self._fresh_bytes = fresh_bytes
        self._ease = 1
        self._threads = ThreadPoolExecutor(32)
        self._loops: list[tuple[Node | None, threading.Event, Future[None]]] = []

    def send_to(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            for _ in range(CLIENTS_PER_NODE):
                self._repeat(node, partial(self._request, node))

    def collect_through(self, nodes: list[Node]) -> None:
        def collect(rng: random.Random) -> float:
            # A node that starts, stops or comes back ends a collection.
            with suppress(OSError, HTTPException):
                rng.choice(nodes).admin("POST", "gc")
                self.collections += 1
            return 2

        self._repeat(None, collect)

    @contextmanager
    def eased(self) -> Iterator[None]:
        """Leaves some of the cores to nodes that start, or that move data."""
        self._ease = 8
        try:
            yield
        finally:
            self._ease = 1

    def stop(self, node: Node | None = None) -> None:
        """Waits for the requests in flight, of one node's clients or of all."""
        loops = [loop for loop in self._loops if node in (None, loop[0])]
        for _, stop, _ in loops:
            stop.set()
        for _, _, loop in loops:
            loop.result()

    def await_service(self, nodes: Iterable[Node]) -> float:
        """Waits for some new writes and reads through each node, and returns the seconds until each had written."""
        since = time.monotonic()

        def served(node: Node) -> list[Request] | None:
            done = [
                each
                for each in self.clients.requests
                if each.node is node and each.started > since and each.outcome == OK
            ]
            puts = [each for each in done if each.name == "put"]
            return puts if len(puts) >= 4 and len(done) - len(puts) >= 4 else None

        return max(eventually(f"{node} serves", partial(served, node))[0].ended for node in nodes) - since

    def _repeat(self, node: Node | None, step: Callable[[random.Random], float]) -> None:
        """Each step gives the seconds to pause after it."""
        stop = threading.Event()
        rng = random.Random(f"{self.prefix}{len(self._loops)}")

        def loop() -> None:
            for _ in range(MOST_STEPS):
                if stop.wait(self._ease * step(rng)):
                    return

        self._loops.append((node, stop, self._threads.submit(loop)))

    def _request(self, node: Node, rng: random.Random) -> float:
        clients = self.clients
        is_large = rng.random() < 0.06
        key = f"{self.prefix}shared/{'large' if is_large else 'small'}{rng.randrange(3)}"
        match rng.choices(["put", "swap", "keep", "get", "delete", "list"], [4, 4, 3, 7, 1, 1])[0]:
            case "put":
                request = clients.put(node, key, self._body(rng, is_large))
            case "swap":
                request = clients.put(node, key, self._body(rng, is_large), clients.last_seen.get(key, ABSENT))
            case "keep":
                # No later write can hide the loss of these.
                request = clients.put(node, f"{self.prefix}kept/{rng.randbytes(8).hex()}", self._body(rng, is_large))
            case "get":
                request = clients.get(node, key)
            case "delete":
                request = clients.delete(node, key)
            case _:
                request = clients.list(node, f"{self.prefix}shared/")
        return 0.15 if request.outcome in FAILURES else 0.08

    def _body(self, rng: random.Random, is_large: bool) -> bytes:
        if not is_large:
            return rng.randbytes(rng.choice([16, 300, 5_000, min(80_000, self._fresh_bytes)]))
        first = rng.randrange(len(PIECES) - 8)
        return b"".join([*PIECES[first : first + rng.randint(1, 4)], rng.randbytes(self._fresh_bytes)])

"""Three nodes behind one port, which sends each connection to the next."""

import itertools
import random
import socket
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

from onefold_server import Server, serving

HOST = "127.0.0.1"


def free_peer_addresses() -> list[str]:
    """Below the ports that outgoing connections take, since they are free for a while between two starts."""

    def is_free(port: int) -> bool:
        with suppress(OSError), socket.create_server((HOST, port)):
            return True
        return False

    ports = filter(is_free, random.SystemRandom().sample(range(10_000, 30_000), 100))
    return [f"{HOST}:{port}" for port in itertools.islice(ports, 3)]


@contextmanager
def serving_cluster(store: Path, peers: Sequence[str], options: Sequence[str], heap: str) -> Iterator[Server]:
    """The first node's folder is `store`, and the others' are beside it."""
    with ExitStack() as running:

        def start(number: int) -> Server:
            folder = store.with_name(f"{store.name}{number or ''}")
            flags = [*options, "--erasure", "2+1", "--peers", ",".join(peers), "--peer-listen", peers[number]]
            return running.enter_context(serving(folder, options=flags, heap=heap))

        with ThreadPoolExecutor(len(peers)) as threads:
            nodes = list(threads.map(start, range(len(peers))))
        port = running.enter_context(_balancing([urlsplit(node.url).port or 0 for node in nodes]))
        yield replace(nodes[0], url=f"{urlsplit(nodes[0].url).scheme}://{HOST}:{port}")


@contextmanager
def _balancing(ports: Sequence[int]) -> Iterator[int]:
    turns = itertools.cycle(ports)

    class Relay(BaseRequestHandler):
        def handle(self) -> None:
            with socket.create_connection((HOST, next(turns))) as node:
                replies = threading.Thread(target=_copy, args=(node, self.request), daemon=True)
                replies.start()
                _copy(self.request, node)
                replies.join()

    class Balancer(ThreadingTCPServer):
        daemon_threads = True
        request_queue_size = 1024

    with Balancer((HOST, 0), Relay) as balancer:
        threading.Thread(target=balancer.serve_forever, daemon=True).start()
        try:
            yield balancer.server_address[1]
        finally:
            balancer.shutdown()


def _copy(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(1 << 18):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)

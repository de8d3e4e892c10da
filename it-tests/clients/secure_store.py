"""An encrypted store, served over TLS with a certificate made for it, by one node or by three."""

import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from onefold_server import LAUNCHER, SMALL_HEAP, Server, outputs_of, run, serving
from three_nodes import free_peer_addresses, serving_cluster


@dataclass(frozen=True)
class SecureStore:
    folder: Path
    peers: Sequence[str]

    @staticmethod
    def create(folder: Path, nodes: int = 1) -> "SecureStore":
        store = SecureStore(folder, {1: [], 3: free_peer_addresses()}[nodes])
        (folder / "store.key").write_text(secrets.token_hex(32))
        request = "req -x509 -newkey rsa:2048 -noenc -days 2 -subj /CN=localhost -keyout tls.key"
        names = "subjectAltName=DNS:localhost,IP:127.0.0.1"
        run("openssl", *request.split(), "-addext", names, "-out", store.certificate, cwd=folder)
        return store

    @property
    def certificate(self) -> Path:
        return self.folder / "tls.crt"

    @contextmanager
    def serving(self, heap: str = SMALL_HEAP) -> Iterator[Server]:
        options = ["--key-file", str(self.folder / "store.key")]
        options += ["--tls-cert", str(self.certificate), "--tls-key", str(self.folder / "tls.key")]
        store = self.folder / "store"
        with (
            serving_cluster(store, self.peers, options, heap)
            if self.peers
            else serving(store, options=options, heap=heap)
        ) as server:
            yield replace(server, certificate=self.certificate)

    def onefold(self, *arguments: str) -> Any:
        """Runs a command on the store, served or not, and returns its report."""
        store: list[str | Path] = ["--data", self.folder / "store", "--key-file", self.folder / "store.key"]
        return json.loads(outputs_of(LAUNCHER, *arguments, "--json", *store)[0])

    def assert_gc_frees(self, least_bytes: int) -> None:
        assert self.onefold("gc")["freedBytes"] >= least_bytes

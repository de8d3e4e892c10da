"""A server process, with its admin port."""

import json
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import boto3

from onefold_server import serving

PATIENCE_SECONDS = 90


class RunningNode:
    def __init__(self, folder: Path, options: Sequence[str] = ()) -> None:
        self.folder = folder
        self._running = ExitStack()
        self.server = self._running.enter_context(serving(folder, options=options))
        access = json.loads((folder / "admin.json").read_text())
        self.url: str = access["url"]
        self.token: str = access["token"]
        # It retries, as clients do: on a loaded machine a young cluster may answer with a 503.
        session = boto3.Session(self.server.access_key, self.server.secret_key, region_name="us-east-1")
        self.s3 = session.client("s3", endpoint_url=self.server.url)

    def stop(self) -> None:
        self._running.close()

    def api(self, route: str, method: str = "GET") -> Any:
        headers = {"Authorization": f"Bearer {self.token}"}
        request = urllib.request.Request(f"{self.url}/v1/{route}", method=method, headers=headers)
        with urllib.request.urlopen(request, timeout=PATIENCE_SECONDS) as reply:
            return json.load(reply)

    def status_of(self, path: str) -> int:
        try:
            with urllib.request.urlopen(self.url + path, timeout=PATIENCE_SECONDS) as reply:
                return int(reply.status)
        except urllib.error.HTTPError as refusal:
            return refusal.code

    def metrics(self) -> str:
        with urllib.request.urlopen(f"{self.url}/metrics", timeout=PATIENCE_SECONDS) as reply:
            return str(reply.read().decode())


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)

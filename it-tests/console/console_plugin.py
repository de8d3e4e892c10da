"""The browser, and the servers that the tests share."""

import os
import random
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import expect, sync_playwright

from onefold_server import ACCESS_KEY, SECRET_KEY
from running_node import RunningNode, wait_until
from tab import DESKTOP, Tab
from three_nodes import free_peer_addresses

PATIENCE_MILLIS = 30_000
DAY_SECONDS = 86_400
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-breakpad",
    "--disable-crash-reporter",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

# For the servers that have another of them as their cloud.
os.environ |= {
    "AWS_ACCESS_KEY_ID": ACCESS_KEY,
    "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
    "AWS_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
}


@pytest.fixture(scope="session")
def browser() -> Iterator[Any]:
    expect.set_options(timeout=PATIENCE_MILLIS)
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)


@pytest.fixture
def tab(browser: Any) -> Iterator[Tab]:
    with browser.new_context(viewport=DESKTOP, locale="en-GB", timezone_id="Europe/Paris") as context:
        context.set_default_timeout(PATIENCE_MILLIS)
        opened = Tab(context.new_page())
        yield opened
        assert opened.complaints == []


@pytest.fixture
def started() -> Iterator[list[RunningNode]]:
    """The nodes that a test adds here are stopped after it."""
    nodes: list[RunningNode] = []
    yield nodes
    stop_all(nodes)


def stop_all(nodes: list[RunningNode]) -> None:
    with ThreadPoolExecutor() as threads:
        list(threads.map(RunningNode.stop, nodes))


def store_nights(node: RunningNode) -> None:
    """Seven dumps, of which each differs from the last in a few places."""
    generator = random.Random(1)
    rows = [f"{number},{generator.getrandbits(64):x},delivered\n" for number in range(60_000)]
    node.s3.create_bucket(Bucket="backups")
    for night in range(1, 8):
        for number in generator.sample(range(len(rows)), 12):
            rows[number] = f"{number},{generator.getrandbits(64):x},returned\n"
        node.s3.put_object(Bucket="backups", Key=f"orders/night-{night}.csv", Body="".join(rows))


@pytest.fixture(scope="session")
def node(tmp_path_factory: pytest.TempPathFactory) -> Iterator[RunningNode]:
    """A server on one disk. Tests keep to buckets and users of their own."""
    running = RunningNode(tmp_path_factory.mktemp("node") / "data")
    store_nights(running)
    yield running
    running.stop()


def write_history(folder: Path, given_bytes: int, stored_bytes: int) -> None:
    """Twenty days of steady growth, up to these sizes."""
    start = int(time.time()) - 21 * DAY_SECONDS
    days = (
        f"{start + day * DAY_SECONDS} {given_bytes * day // 21} {stored_bytes * day // 21}\n" for day in range(1, 21)
    )
    (folder / "history").write_text("".join(days))


@pytest.fixture(scope="session")
def cluster(tmp_path_factory: pytest.TempPathFactory) -> Iterator[list[RunningNode]]:
    """Three founders, each in a rack of its own."""
    home = tmp_path_factory.mktemp("cluster")
    peers = free_peer_addresses()
    with ExitStack() as stopping, ThreadPoolExecutor() as threads:
        nodes: list[RunningNode] = []
        stopping.callback(stop_all, nodes)

        def start(peer: str, rack: str) -> None:
            founding = ["--erasure", "2+1", "--peers", ",".join(peers), "--peer-listen", peer]
            nodes.append(RunningNode(home / rack, [*founding, "--rack", rack, "--rebuild-after", "off"]))

        list(threads.map(start, peers, ["east", "north", "west"]))
        nodes.sort(key=lambda each: each.folder)
        wait_until(lambda: nodes[0].api("cluster")["status"] == "ok")
        store_nights(nodes[0])
        yield nodes

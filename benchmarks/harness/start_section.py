"""The section on how quickly Onefold starts, and how much it holds while idle."""

import re
import time
from functools import partial
from pathlib import Path

from harness import servers
from harness.archivers import seconds_of
from harness.report import print_table, spread, take_turns
from harness.setup import BENCHMARKS, LAUNCHER, MB, Setup, run

IDLE_SECONDS = 10


def start(setup: Setup) -> None:
    """the time until a server answers and of ls, and an idle server's memory"""
    with setup.scratch() as home:
        run(LAUNCHER, "put", "--data", home / "Onefold", BENCHMARKS.parent / "docs", "manual/")
        samples = take_turns(["Onefold", "MinIO"], setup.rounds, lambda name, _: turn(home / name))
    rows = [
        [measure, spread(values), spread(samples["MinIO"][measure]) if measure in samples["MinIO"] else ""]
        for measure, values in samples["Onefold"].items()
    ]
    print_table("Starting", ["", "Onefold", "MinIO"], rows)


def turn(store: Path) -> dict[str, float]:
    figures = {}
    if store.name == "Onefold":
        figures["ls, s"] = seconds_of(partial(run, LAUNCHER, "ls", "--data", store, "manual"))
    began = time.perf_counter()
    with servers.onefold(store) if store.name == "Onefold" else servers.minio(store) as server:
        if servers.status_of(server.address, "/") != 403:
            raise RuntimeError(f"{store.name} did not refuse a stranger")
        figures["to the first answer, s"] = time.perf_counter() - began
        time.sleep(IDLE_SECONDS)
        resident = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]
        figures["idle, MB resident"] = 1024 * int(resident) / MB
    return figures

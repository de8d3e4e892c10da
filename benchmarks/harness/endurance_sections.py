"""The sections on how a server's costs grow with its work, and with time."""

import itertools
import re
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from harness import servers
from harness.report import figure, print_table
from harness.servers import Load, Server
from harness.setup import KIB, MB, MIB, Setup, disk_bytes

SOAK_SECONDS = 30 * 60
SOAK_PERIODS = 6
# A fixed heap that is touched at the start, so that what is resident beyond it is native memory.
SOAK_HEAP_BYTES = 256 * MIB
SOAK_OPTIONS = f"-Xms{SOAK_HEAP_BYTES} -Xmx{SOAK_HEAP_BYTES} -XX:+AlwaysPreTouch"


def growth(setup: Setup) -> None:
    """time and memory at ten times the bytes, the objects and the connections"""
    large = Load("large", 2 if setup.quick else 120, 8 * MIB, at_once=4)
    # The small heap admits 512 connections.
    small = Load("small", 200 if setup.quick else 40_000, 4 * KIB, at_once=40)
    pairs = {
        "bytes": (large, replace(large, count=10 * large.count)),
        "objects": (small, replace(small, count=10 * small.count)),
        "connections": (small, replace(small, at_once=10 * small.at_once)),
    }
    costs = {load: costs_of(setup, load) for load in {load for pair in pairs.values() for load in pair}}
    rows = []
    for name, (less, more) in pairs.items():
        cells = (f"{figure(a)}; {figure(b)} ({b / a:.1f})" for a, b in zip(costs[less], costs[more], strict=True))
        rows.append([f"ten times the {name}", *cells])
    print_table("Before; after (times)", ["", "PUT, seconds", "GET, seconds", "peak resident MB"], rows)


def costs_of(setup: Setup, load: Load) -> list[float]:
    """In a new store, after a warm-up that is the same for both sizes."""
    warm_up = replace(load, bucket="warm-up", count=min(load.count, 120 if load.size_bytes >= MIB else 40_000))
    with setup.scratch() as home, servers.onefold(home / "store", servers.SMALL_HEAP) as server:
        for workload in ["fill", "read"]:
            server.drive(workload, warm_up)
        seconds = [server.drive(workload, load)["seconds"] for workload in ["fill", "read"]]
        return [*seconds, server.peak_resident_bytes() / MB]


def soak(setup: Setup) -> None:
    """heap, native memory, threads and open files during 30 minutes of mixed load with collection"""
    period_seconds = (6 if setup.quick else SOAK_SECONDS) / SOAK_PERIODS
    shapes = [
        Load("large", 2 if setup.quick else 24, 8 * MIB, 4),
        Load("small", 50 if setup.quick else 3000, 4 * KIB, 32),
    ]
    rows = []
    with setup.scratch() as home, servers.onefold(home / "store", SOAK_OPTIONS) as server:
        start, turns = time.monotonic(), itertools.count()
        for period in range(1, SOAK_PERIODS + 1):
            samples: list[list[float]] = []
            while not samples or time.monotonic() < start + period * period_seconds:
                mixed_turn(server, shapes, next(turns))
                samples.append(resources_of(server))
            minutes = figure((time.monotonic() - start) / 60)
            rows.append([minutes, str(len(samples)), *map(figure, map(statistics.median, zip(*samples, strict=True)))])
    header = ["until minute", "turns", "live heap MB", "native MB", "threads", "open files", "stored MB"]
    print_table("A mixed load with collection: medians after each turn", header, rows)


def mixed_turn(server: Server, shapes: list[Load], number: int) -> None:
    """At once: new objects are written, read and listed, and those of the turn before are deleted and collected."""

    def use(shape: Load) -> None:
        for workload in ["fill", "read", "list"]:
            server.drive(workload, replace(shape, bucket=f"{shape.bucket}-{number}"))

    def clear() -> None:
        for shape in shapes if number else []:
            server.delete_objects(f"{shape.bucket}-{number - 1}")
            server.boto3_client().delete_bucket(Bucket=f"{shape.bucket}-{number - 1}")
        server.collect(throttled=False)

    servers.load_client()
    with ThreadPoolExecutor() as threads:
        for work in [*(threads.submit(use, shape) for shape in shapes), threads.submit(clear)]:
            work.result()


def resources_of(server: Server) -> list[float]:
    server.jcmd("GC.run")
    heap = re.findall(r'^jvm_memory_used_bytes\{area="heap".*\} (\S+)$', server.admin("GET", "/metrics"), re.MULTILINE)
    return [
        sum(map(float, heap)) / MB,
        (1024 * server.status("VmRSS") - SOAK_HEAP_BYTES) / MB,
        server.status("Threads"),
        len(list(Path(f"/proc/{server.pid}/fd").iterdir())),
        disk_bytes(server.store) / MB,
    ]

"""The sections on collection and encryption."""

import json
import random
import secrets
import shutil
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import corpus
from harness import servers
from harness.archivers import Onefold, seconds_of
from harness.report import figure, print_table, ratio, spread, take_turns
from harness.servers import Load, Server
from harness.setup import BENCHMARKS, KIB, LAUNCHER, MB, MIB, Setup, content_bytes, run


def gc(setup: Setup) -> None:
    """stored size of the database after deleting six nights, and all"""
    with folder_of(setup, "database") as folder, setup.scratch() as home, setup.scratch() as fresh_home:
        *earlier, last = sorted(folder.iterdir())
        store, kept = Onefold(home), fresh_home / "kept"
        kept.mkdir()
        shutil.copy(last, kept)

        def remove_and_collect(nights: list[Path]) -> list[str]:
            for night in nights:
                run(LAUNCHER, "rm", "--data", store.store, f"backups/nights/{night.name}")
            seconds = seconds_of(partial(run, LAUNCHER, "gc", "--data", store.store))
            stored = figure(store.stored_bytes() / MB)
            run(LAUNCHER, "verify", "--data", store.store)
            return [stored, figure(seconds)]

        store.put(folder, "nights")
        rows = [[f"{len(earlier) + 1} nights", figure(store.stored_bytes() / MB), ""]]
        rows.append([f"after deleting the first {len(earlier)}", *remove_and_collect(earlier)])
        store.timed_restore("nights", kept)
        rows.append(["after deleting all", *remove_and_collect([last])])
        fresh = Onefold(fresh_home)
        fresh.put(kept, "nights")
        rows.append(["a new store with the last night alone", figure(fresh.stored_bytes() / MB), ""])
    print_table("Deleting and collecting", ["", "stored MB", "gc, whole process, seconds"], rows)


def encryption(setup: Setup) -> None:
    """whole-process put and get with and without a key file"""

    def turn(folder: Path, contender: str, _round: int) -> dict[str, float]:
        with setup.scratch() as home:
            key = home / "key"
            key.write_text(secrets.token_hex(32))
            store = Onefold(home, key_file=key if contender == "encrypted" else None)
            seconds = {"put": store.timed_put(folder, "first"), "get": store.timed_restore("first", folder)}
            return {step: content_bytes(folder) / MB / took for step, took in seconds.items()}

    rows = []
    for name in ["random"] if setup.quick else setup.chosen_corpora or corpus.CORPORA:
        with folder_of(setup, name) as folder:
            samples = take_turns(["plain", "encrypted"], setup.rounds, partial(turn, folder))
        for step, plain in samples["plain"].items():
            encrypted = samples["encrypted"][step]
            rows.append([f"{step} {name}", spread(plain), spread(encrypted), ratio(encrypted, plain)])
    print_table("Whole process, MB/s", ["", "plain", "encrypted", "encrypted / plain"], rows)


@contextmanager
def folder_of(setup: Setup, name: str) -> Iterator[Path]:
    """The corpus, or in a quick run a few small files."""
    if not setup.quick:
        yield setup.corpus(name)
        return
    with setup.scratch() as folder:
        for number in range(3):
            (folder / f"file{number}").write_bytes(random.Random(number).randbytes(2 * MIB))
        yield folder


def background(setup: Setup) -> None:
    """uploads with and without a collection running in the same server"""
    upload_count, garbage_count = (8, 200) if setup.quick else (96, 10_000)
    throttled = {"throttled, as serve collects": True, "at full speed, as gc collects": False}
    with setup.scratch() as home, servers.onefold(home / "store") as server:

        def turn(contender: str, number: int) -> dict[str, float]:
            suffix = f"{number}-{[*throttled, 'none'].index(contender)}"
            old = Load(f"old-{suffix}", garbage_count, 64 * KIB, at_once=16)
            new = Load(f"new-{suffix}", upload_count, 8 * MIB, at_once=4)
            server.drive("fill", old)
            server.delete_objects(old.bucket, every=2)
            if contender in throttled:
                with collecting(server, new.bucket, throttled[contender]):
                    seconds = server.drive("put", new)["put_seconds"]
            else:
                seconds = server.drive("put", new)["put_seconds"]
            server.delete_objects(old.bucket)
            server.delete_objects(new.bucket)
            server.collect(throttled=False)
            return {"rate": upload_count * new.size_bytes / MB / seconds}

        samples = take_turns(["none", *throttled], setup.rounds, turn)
    rows = [[name, spread(got["rate"]), ratio(got["rate"], samples["none"]["rate"])] for name, got in samples.items()]
    print_table("PUT 8 MiB, new, 4 at once", ["collection", "MB/s", "share of the speed without"], rows)


@contextmanager
def collecting(server: Server, bucket: str, throttled: bool) -> Iterator[None]:
    """Runs one collection after another, from when the load client makes its bucket, which is when its clock starts."""
    ended = threading.Event()
    s3 = server.boto3_client()

    def collect_throughout() -> int:
        while not any(made["Name"] == bucket for made in s3.list_buckets()["Buckets"]) and not ended.wait(0.01):
            pass
        freed_bytes = 0
        while not ended.is_set():
            freed_bytes += server.collect(throttled)
        return freed_bytes

    with ThreadPoolExecutor(1) as pool:
        freed = pool.submit(collect_throughout)
        try:
            yield
        finally:
            ended.set()
        if freed.result() == 0:
            raise RuntimeError("the collections beside the uploads freed nothing")


def blocks(setup: Setup) -> None:
    """collecting 1 and 10 million small blocks in a 512 MB heap"""
    counts = "10000,100000" if setup.quick else "1000000,10000000"
    with setup.scratch() as home:
        results = home / "results.json"
        run(BENCHMARKS / "jmh", "Collection", "-p", f"blocks={counts}", "-rf", "json", "-rff", f"'{results}'")
        seconds = {
            int(row["params"]["blocks"]): row["primaryMetric"]["score"] for row in json.loads(results.read_text())
        }
    rows = [[f"{count:,}", figure(took), figure(took / seconds[min(seconds)])] for count, took in seconds.items()]
    print_table("Collecting blocks of 100 bytes, half of them garbage", ["blocks", "seconds", "times as long"], rows)

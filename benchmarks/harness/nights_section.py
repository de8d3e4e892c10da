"""The database corpus run on, with one backup a night."""

import os
import time
from pathlib import Path

from harness import servers
from harness.archivers import Archiver, Borg, Onefold
from harness.report import figure, print_table, ratio, spread, take_turns
from harness.setup import MB, Setup, content_bytes


def nights(setup: Setup) -> None:
    """60 nightly backups of the database beside borg, and restores of the first and the last"""
    copies = setup.nights(3 if setup.quick else 60)
    with setup.scratch() as onefold_home, setup.scratch() as borg_home, setup.scratch() as links:
        onefold, borg = Onefold(onefold_home), Borg(borg_home)
        folders, rows, given_bytes = [], [], 0
        for night, copy in enumerate(copies, 1):
            folder = links / f"night{night}"
            folder.mkdir()
            (folder / "db.sqlite").hardlink_to(copy)
            folders.append(folder)
            given_bytes += content_bytes(folder)
            onefold.put(folder, folder.name)
            borg.put(folder, folder.name)
            if night in (1, 7, 15, 30, 45, len(copies)):
                ours, theirs = onefold.stored_bytes(), borg.stored_bytes()
                sizes = [figure(size / MB) for size in (given_bytes, ours, theirs)]
                rows.append([str(night), *sizes, f"{ours / theirs:.0%}"])
        print_table("Stored after each night, MB", ["night", "input", "Onefold", "borg", "Onefold / borg"], rows)
        print_restores(setup, onefold, borg, folders[0], folders[-1])


def print_restores(setup: Setup, onefold: Archiver, borg: Archiver, first: Path, last: Path) -> None:
    contenders = {"Onefold, whole process": onefold, "borg, whole process": borg}

    def by_process(contender: str, _round: int) -> dict[str, float]:
        restore = contenders[contender].timed_restore
        return {night.name: content_bytes(night) / MB / restore(night.name, night) for night in (first, last)}

    samples = take_turns(list(contenders), setup.rounds, by_process)

    # Starting a JVM is much of a restore this small, and would hide a slowdown. A small heap cannot cache a night.
    with servers.onefold(onefold.store, servers.SMALL_HEAP) as server:
        s3 = server.boto3_client()

        def download_rate(night: Path) -> float:
            os.sync()
            start = time.perf_counter()
            body = s3.get_object(Bucket="backups", Key=f"{night.name}/db.sqlite")["Body"].read()
            seconds = time.perf_counter() - start
            if body != (night / "db.sqlite").read_bytes():
                raise RuntimeError(f"{night.name} came back changed")
            return len(body) / MB / seconds

        def by_server(_contender: str, _round: int) -> dict[str, float]:
            return {night.name: download_rate(night) for night in (first, last)}

        samples |= take_turns(["Onefold, GET from a running server"], 3 * setup.rounds, by_server)

    rows = [
        [name, spread(rates[first.name]), spread(rates[last.name]), ratio(rates[last.name], rates[first.name])]
        for name, rates in samples.items()
    ]
    print_table("Restore, MB/s", ["", first.name, last.name, "last / first"], rows)

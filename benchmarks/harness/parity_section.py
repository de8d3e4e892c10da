"""The section on parity sets, beside par2."""

import hashlib
import json
import math
import statistics
from functools import partial
from pathlib import Path

from harness.archivers import seconds_of
from harness.report import figure, print_table, spread, take_turns
from harness.setup import LAUNCHER, MB, Setup, content_bytes, run

K, M = 6, 3
BLOCK_BYTES = 8192
# par2's time grows with its number of blocks, 2,000 by default. So few favour it, and find damage only to 10 MB or so.
PAR2_BLOCKS = 120
WINDOWS = {"no exchange": 1, "window of 2": 2, "window of 4": 4}
OPTIONS = {"plain Reed-Solomon": ["--cache=0"]} | {name: [f"--window={files}"] for name, files in WINDOWS.items()}


def parity(setup: Setup) -> None:
    """parity bytes and speed at 6+3 for root file system images, beside par2"""
    folder = setup.corpus(setup.chosen_corpora[0] if setup.chosen_corpora else "rootfs-ext4")
    files, input_bytes = sorted(folder.iterdir()), content_bytes(folder)
    samples = take_turns([*OPTIONS, "par2"], setup.rounds, lambda name, _: turn(setup, name, files))
    unique, blocks, zeros = census(files)
    plain = samples["plain Reed-Solomon"]["parity"][0]
    rows = []
    for name, measures in samples.items():
        size, seconds = measures["parity"][0], measures["seconds"]
        over_least = f"{size / least_bytes(unique, WINDOWS[name]) - 1:.2%}" if name in WINDOWS else ""
        one_map = f"{measures['map'][0] / input_bytes:.2%}" if name in OPTIONS else ""
        speed = figure(input_bytes / MB / statistics.median(seconds))
        rows.append([name, figure(size / MB), f"{1 - size / plain:.1%}", over_least, one_map, spread(seconds), speed])
    header = ["", "parity, MB", "saved", "over the least", "one map", "seconds", "MB/s"]
    shares = f"{zeros / blocks:.1%} of blocks zeros, {1 - (sum(unique) + zeros) / blocks:.1%} other duplicates"
    print_table(f"Parity for {input_bytes / MB:,.0f} MB, {shares}", header, rows)


def turn(setup: Setup, name: str, files: list[Path]) -> dict[str, float]:
    with setup.scratch() as out:
        if name == "par2":
            options = ["-qq", f"-r{100 * M // K}", f"-b{PAR2_BLOCKS}", f"-n{M}", f"-B{files[0].parent}"]
            seconds = seconds_of(partial(run, "par2", "create", *options, out / "set.par2", *files))
            return {"seconds": seconds, "parity": content_bytes(out)}
        options = [f"--erasure={K}+{M}", f"--out={out}", "--json", *OPTIONS[name]]
        reports = []
        seconds = seconds_of(lambda: reports.append(json.loads(run(LAUNCHER, "parity", "create", *options, *files))))
        return {"seconds": seconds, "parity": reports[0]["parityBytes"], "map": reports[0]["mapBytes"]}


def census(files: list[Path]) -> tuple[list[int], int, int]:
    """Counts, apart from Onefold's code: the blocks first seen in each sub-file, all blocks, and those of zeros."""
    seen, unique, blocks, zeros = set(), [], 0, 0
    for file in files:
        count = math.ceil(file.stat().st_size / BLOCK_BYTES)
        firsts = [0] * K
        with file.open("rb") as content:
            for number in range(count):
                block = content.read(BLOCK_BYTES)
                if block == bytes(len(block)):
                    zeros += 1
                elif (digest := hashlib.sha256(block).digest()) not in seen:
                    seen.add(digest)
                    firsts[number // math.ceil(count / K)] += 1
        unique += firsts
        blocks += count
    return unique, blocks, zeros


def least_bytes(unique: list[int], window: int) -> int:
    """With each window's sub-files sorted and taken K at a time, a group costs M times its largest."""
    windows = (sorted(unique[start : start + window * K], reverse=True) for start in range(0, len(unique), window * K))
    return sum(sum(sizes[::K]) for sizes in windows) * M * BLOCK_BYTES
